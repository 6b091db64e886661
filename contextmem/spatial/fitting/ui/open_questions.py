"""What the paper's Discussion left as future work, each with a one-line answer first."""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.spatial.data.subject import Subject, describe
from contextmem.spatial.fitting import question_plots, sentences
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.learned_settings import learn_settings
from contextmem.spatial.fitting.returning import far_scores
from contextmem.spatial.fitting.rival_recovery import model_recovery
from contextmem.spatial.fitting.rival_scoring import fitted_standings, recall_standings
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute


def show_open_questions(group: list[Subject], fits: list[Fit], seed: int) -> None:
    who = describe(group)
    st.header("Open questions", anchor=False, divider="gray")
    st.caption("Brackets are 95% intervals over subjects. A yes or a no needs p below 0.01.")

    standings = fitted_standings([fit.lean for fit in fits]) | compute(
        partial(recall_standings, group, seed), "Scoring the rivals"
    )
    _ask("What explains recall best?", sentences.on_recall(standings, fits))
    if any(np.isfinite(each.scores).any() for each in standings.values()):
        chart(question_plots.league(standings, who), "accounts-of-recall")
        st.caption(
            "Orange accounts are fitted to each person, blue ones see no responses, and purple "
            "ones see earlier responses. The control cannot be memory, so what it scores is bias. "
            "For variance explained, every account's shifts are scaled to suit the person, so even "
            "a shuffled order explains some of their bias."
        )

    far = compute(partial(far_scores, group, seed), "Scoring predictions")
    _ask("Do people return to old contexts?", sentences.on_returning(far, standings))
    if np.isfinite(far.returning).any():
        gains = {
            "Against never returning": far.returning - far.never,
            "Against a pull toward the centre": far.returning - far.centre,
        }
        axis = "Returning's lead on +10 predictions"
        chart(question_plots.duels(gains, axis, who), "returning")

    _ask("Do contexts jump or drift?", sentences.on_drifting(standings))
    power = st.expander(
        "How often would eight simulated subjects tell?", key="power", on_change="rerun"
    )

    learned = compute(partial(learn_settings, group, seed), "Weighing every setting")
    _ask("Could α and ρ be learned?", sentences.on_learning(learned))
    chart(question_plots.learning(learned, who), "learned-settings")

    if power.open:
        recovery = compute(partial(model_recovery, seed), "Simulating experiments")
        with power:
            st.write(sentences.on_recovery(recovery))
            chart(question_plots.confusion(recovery), "simulated-experiments")


def _ask(question: str, answer: sentences.Answer) -> None:
    st.subheader(question, anchor=False)
    st.write(f"**{answer[0]}**  \n{answer[1]}")
