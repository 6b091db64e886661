"""Learn: a short tour of the dot model, one idea to a step, and then COIN beside it."""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.coin.analysis.outcomes import follow_history
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.ui.motor_controls import ParameterControls
from contextmem.spatial.learning import lessons
from contextmem.spatial.learning.plots import side_by_side
from contextmem.spatial.learning.ui import tour
from contextmem.spatial.learning.ui.sandbox import sandbox
from contextmem.spatial.ui.dot_controls import LEARN
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.tour import Question, Step, show_tour
from contextmem.ui.viewport import controls_area

HISTORY = np.repeat([1.0, -1.0, 1.0], 25)
COIN = ParameterControls(Parameters(), "both_")


def both_models() -> None:
    with controls_area():
        for slider in (LEARN.alpha, LEARN.rho, COIN.sliders["gamma"], COIN.sliders["rho"]):
            slider.show(follow=True)
    beliefs = {
        "The dot model: where next?": partial(lessons.follow_history, HISTORY, LEARN.value),
        "COIN: what force next?": partial(follow_history, HISTORY, COIN.value),
    }
    found = {title: compute(job, cheap=True) for title, job in beliefs.items()}
    chart(side_by_side(HISTORY, found), "two-models")
    st.caption(
        "The dot model's **α** opens contexts; in COIN that is **γ**'s job, and its own α only "
        "sets how slowly it learns what follows what. The dot model's **ρ** is fixed, so it trusts "
        "a new context at once. COIN's ρ is only a starting guess: it learns how long each lasts."
    )


BOTH = Step(
    "Two models",
    "The same idea in the hand",
    "Give both models one simulated history: A, B, then A again. Each infers hidden contexts, "
    "keeps **one memory for each**, and acts on a blend. When A returns, both know it for an "
    "old context. Only COIN's memories fade.",
    both_models,
    Question(
        "Which of these makes COIN readier to open a new context?",
        ("Raising its α", "Raising its γ"),
        "Raising its γ",
        "The two papers use the same letter for different things.",
    ),
)
STEPS = tour.STEPS | {
    "both": BOTH,
    "sandbox": Step("Your world", "Make up a world, and be told its α and ρ", "", sandbox),
}
show_tour(STEPS, [*tour.CONTROLS, *COIN.sliders.values()])
