"""Paper: Kleinschmidt & Hemmer (2019), computed on the spot."""

from functools import partial

import streamlit as st

from contextmem.core.shared_results import shared_results
from contextmem.spatial.data.subject import describe
from contextmem.spatial.model.spaces import DISC
from contextmem.spatial.paper.claims import METHOD, NO_REPLICATION, REPLICATION, claims_table
from contextmem.spatial.paper.replication import ONLY_DOTS, replicate
from contextmem.spatial.paper.report import plates, report
from contextmem.spatial.ui import subjects
from contextmem.ui import charts
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED
from contextmem.ui.downloads import download
from contextmem.ui.viewport import controls_area

with controls_area():
    subject = subjects.choose_subject()
    seed = SEED.show()
    charts.choose_format()
    # Emptied now, or it would offer the last report until this is ready.
    report_button = st.empty()
group = subjects.group_of(subject)

st.title("The paper, recomputed")
st.caption("Kleinschmidt & Hemmer (2019), from fresh runs of the filter.")
if subject.space != DISC:
    st.info(ONLY_DOTS)
else:
    if subject.origin != "real":
        st.info(NO_REPLICATION)
        subjects.offer_real_data(always=True)
    subjects.introduce_group(group)

    replication = compute(partial(replicate, group, seed), "Running the paper's grid")
    marks = {"yes": ":green[✓ yes]", "no": ":red[✗ no]", "cannot tell": ":gray[cannot tell]"}
    table = compute(partial(claims_table, replication)).replace({"Agrees": marks})
    st.table(table, border="horizontal", hide_index=True)
    st.caption(f"{REPLICATION} {METHOD}" if replication.is_real else METHOD)

    drawn = compute(partial(plates, subject, replication, seed))
    for number, (title, caption, figure) in enumerate(drawn, 1):
        st.header(title, anchor=False)
        st.caption(caption if figure else "This data has nothing to draw here.")
        if figure:
            charts.chart(figure, f"figure-{number}")

    with report_button:
        make_report = partial(report, group, subject, replication, seed)
        download(
            "Report (HTML)",
            f"report on {describe(group)}.html",
            partial(shared_results.get, make_report),
        )
