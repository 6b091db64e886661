"""Open questions: what the paper's Discussion left as future work."""

from functools import partial

import streamlit as st

from contextmem.spatial.analysis import answer_sentences, rival_scoring
from contextmem.spatial.analysis.learned_settings import learn_settings
from contextmem.spatial.analysis.rival_recovery import model_recovery
from contextmem.spatial.analysis.rivals import CHANGE_POINT, DRIFT, PAPERS_MODEL, RIVALS
from contextmem.spatial.data.subject import describe, what_is_missing
from contextmem.spatial.figures import question_plots
from contextmem.spatial.ui import subjects
from contextmem.ui import charts
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED
from contextmem.ui.text import note
from contextmem.ui.viewport import controls_area

with controls_area():
    group = subjects.group_of(subjects.choose_subject())
    seed = SEED.show()
    charts.choose_format()
    subjects.offer_real_data()
who = describe(group)

st.title("Open questions")
st.caption(
    f"Answered from {who}. Brackets are 95% intervals over subjects, with no correction for "
    "asking several questions."
)
note(what_is_missing(group))

st.header("1. Could α and ρ be learned?", anchor=False)
learned = compute(partial(learn_settings, group, seed), "Weighing every setting")
st.write(answer_sentences.on_learning(learned))
charts.chart(question_plots.learning(learned, who), "learning")

st.header("2. Do people return to old contexts?", anchor=False)
standings = compute(partial(rival_scoring.recall_standings, group, seed), "Scoring the rivals")
paper, never, drift = (standings[rival.name] for rival in (PAPERS_MODEL, CHANGE_POINT, DRIFT))
far = compute(partial(rival_scoring.far_prediction_standings, group, seed), "Scoring predictions")
st.write(
    "The rival opens a new context at every change, and never goes back.",
    answer_sentences.on_returning(paper.against(never), far[0].against(far[1])),
)
measures = {"Recall (cosine)": (paper, never), "+10 predictions (log density)": far}
charts.chart(question_plots.duels(measures, "returning", "never returning", who), "returning")

st.header("3. Do contexts jump or drift?", anchor=False)
st.write(
    "The rival is a Kalman filter that tracks one wandering context.",
    answer_sentences.on_drifting(paper.against(drift)),
)
charts.chart(
    question_plots.duels({"Recall (cosine)": (paper, drift)}, "jumping", "drifting", who),
    "drifting",
)

st.header("4. What explains recall best?", anchor=False)
st.write(answer_sentences.on_recall(standings))
charts.chart(question_plots.league(standings, who), "league")
table = rival_scoring.standings_table(standings)
sees_responses = [rival.sees in ("responses", "future") for rival in RIVALS]
for seeing, rows in table.groupby(sees_responses):
    heading = "Sees responses" if seeing else "Sees no responses"
    st.table(rows.rename(columns={"Account": heading}), border="horizontal", hide_index=True)
st.caption(answer_sentences.CONTROL)

st.header("Are eight subjects enough to tell?", anchor=False)
recovery = compute(partial(model_recovery, seed), "Simulating experiments")
st.write(answer_sentences.on_recovery(recovery))
charts.chart(question_plots.confusion(recovery), "recovery")
