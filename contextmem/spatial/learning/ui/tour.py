"""The dot model's steps on the Learn page."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from contextmem.spatial.learning import lessons, plots
from contextmem.spatial.model.chen_liu import RESAMPLE_ABOVE
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.runs.run import Run
from contextmem.spatial.ui import player
from contextmem.spatial.ui.dot_controls import LEARN
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.controls import Control
from contextmem.ui.slider import Slider
from contextmem.ui.tour import Question, Step
from contextmem.ui.viewport import controls_area

# Few enough to see each one's story.
PARTICLES = replace(
    LEARN.n_particles, key="stories", default=10, positions=tuple(range(1, 21)), mark=None
)
TRIAL = Slider("trial", "Trial", 19, None, tuple(range(2, len(lessons.LESSON_DOTS))))


def _settings(*sliders: Slider) -> Settings:
    with controls_area():
        for slider in sliders:
            slider.show(follow=True)
    return LEARN.value


def _run(settings: Settings) -> Run:
    return compute(partial(lessons.lesson_run, settings), cheap=True)


def _task() -> None:
    sigma_x = _settings(LEARN.sigma_x).sigma_x
    chart(compute(partial(plots.leaning, sigma_x)), "leaning")
    st.caption(f"At σx {sigma_x:g}, recall moves **{lessons.lean(sigma_x).share:.0%}** of the way.")


def _prior() -> None:
    _settings(LEARN.alpha, LEARN.rho)
    with controls_area():
        LEARN.seed.show()
    draws = compute(partial(lessons.prior_draws, LEARN.value))
    chart(plots.prior_strips(draws), "prior")
    st.caption(
        "Run length: **{:.1f}** expected, {:.1f} in these strips. ".format(*draws.run_length)
        + "Contexts in a strip: **{:.1f}** expected, {:.1f} here.".format(*draws.contexts)
        + " Past 12 contexts, colours repeat." * bool(draws.labels.max() >= 12)
    )


def _in_the_player(layout: str, *sliders: Slider, **extras: object) -> None:
    """For the steps that show a crowd of runs, whose picture glides as Explore's does."""
    with controls_area():
        for slider in sliders:
            slider.show()
    player.play(layout, LEARN.scene(lessons.lesson_subject()), **extras)


def _trial() -> None:
    _in_the_player("trial", TRIAL, LEARN.rho, LEARN.alpha, trialSlider=TRIAL.key, trial=TRIAL.value)


def _few_particles() -> tuple[Run, int]:
    settings = _settings(TRIAL, PARTICLES, LEARN.alpha, LEARN.rho)
    few = settings._replace(n_particles=int(PARTICLES.value), method="chen-liu", n_runs=1)
    return _run(few), int(TRIAL.value)


def _particles() -> None:
    stories = lessons.stories_at(*_few_particles())
    chart(plots.rival_stories(stories), "particles")
    outcome = f"not above {RESAMPLE_ABOVE}, so every particle carries on"
    if stories.unevenness > RESAMPLE_ABOVE:
        outcome = (
            f"above {RESAMPLE_ABOVE}, so they are **resampled**, and {stories.lost} (grey) die out"
        )
    st.caption(f"The weights' SD is {stories.unevenness:.2f} of their mean: {outcome}.")


def _similarity() -> None:
    run, trial = _few_particles()
    stories = lessons.stories_at(run, trial)
    chart(plots.averaging(run, trial, stories), "averaging")
    count = len(stories.distinct())
    told = f"{count} different stories{'; the heaviest three are shown' * (count > 3)}"
    st.caption(
        f"Of these simulated dots, the particles tell {told if count > 1 else 'just one story'}."
    )


def _clouds() -> None:
    _in_the_player("clouds", LEARN.alpha, LEARN.rho)


STEPS = {
    "task": Step(
        "Memory",
        "A noisy memory should lean on its context",
        "You see a dot, it vanishes, and you point to where it was. Your memory is blurred, but "
        "recent dots came from one patch, its **context**. So the best guess lies between the "
        "memory and the middle of the patch.",
        _task,
        Question(
            "If memory noise σx goes up, the arrow gets…",
            ("Longer", "Shorter", "No different"),
            "Longer",
            "The less the memory can be trusted, the more the context counts.",
        ),
    ),
    "prior": Step(
        "α and ρ",
        "What the model expects before any data",
        "With probability **ρ** the context sticks. Otherwise one is drawn: a familiar one, the "
        "more likely the more it has been drawn, or a new one, the more likely the higher **α** "
        "is.",
        _prior,
        Question(
            "Which gives more colours, on average?",
            ("Raising α", "Raising ρ", "Raising either"),
            "Raising α",
            "Raising ρ stretches the runs, which leaves fewer chances for a new colour.",
        ),
    ),
    "trial": Step(
        "One trial",
        "One trial under the microscope",
        "A new dot arrives. The model can stay, return to an old context, or open a new one. The "
        "**prior** comes from α and ρ. The **fit** is how many times better than average that "
        "choice predicts this dot.",
        _trial,
        Question(
            "Trial 13 lands far from every context. With ρ at 0.99, can “New” still win?",
            ("Yes", "No"),
            "Yes",
            "Staying predicts that dot so badly that even a prior of 0.99 need not save it.",
        ),
    ),
    "particles": Step(
        "Particles",
        "Particles are rival stories",
        "Each **particle** samples one move a trial, so each tells its own story of the dots. A "
        "story that predicts well gains weight. When weights grow uneven, heavy stories are "
        "copied and light ones dropped.",
        _particles,
        Question(
            "With a single particle, can an early mistake be put right later?",
            ("Yes", "No"),
            "No",
            "A particle never rewrites its past. Only a rival that chose otherwise can take over.",
        ),
    ),
    "similarity": Step(
        "The matrix",
        "Stories average into the similarity matrix",
        "In one story, two dots either share a context (filled) or do not. Average the stories by "
        "their weights, and each cell becomes a probability: in-between shades are where they "
        "disagree.",
        _similarity,
        Question(
            "With a single particle, the matrix has…",
            ("Only empty and full cells", "More in-between shades"),
            "Only empty and full cells",
            "One story has nobody to disagree with. It looks certain, even when it is wrong.",
        ),
    ),
    "clouds": Step(
        "Prediction",
        "Why the clouds spread",
        "The context sticks for all of the next *n* trials with probability **ρⁿ**. If it does "
        "not, the dot comes from wherever draws usually go. Every cloud is a blend of those two.",
        _clouds,
        Question(
            "With ρ at 0, the three clouds are…",
            ("All alike", "Tight at +1 only", "All tight"),
            "All alike",
            "Nothing sticks, so even the very next dot comes from “where I usually am”.",
        ),
    ),
}
CONTROLS: list[Control[Any]] = [*LEARN, PARTICLES, TRIAL]
