"""Data: bring your own experiment."""

from functools import partial

import streamlit as st

from contextmem.coin.data import person
from contextmem.coin.ui.importing import REACH_IMPORTER
from contextmem.spatial.data import writing
from contextmem.spatial.data.subject import counts
from contextmem.spatial.ui import subjects
from contextmem.spatial.ui.importing import DOT_IMPORTER
from contextmem.ui import link
from contextmem.ui.browser_store import REFUSED, store, wait_until_open
from contextmem.ui.controls import Choice
from contextmem.ui.downloads import download
from contextmem.ui.group_list import list_groups
from contextmem.ui.importing import import_files

TASK = Choice("task", "Task", "dots", None, {"dots": "Dots", "reaches": "Reaches"})
NEEDS = {
    "dots": "Dots are from a memory task in a circle, on a line or on a ring: a row for each one.",
    "reaches": "Reaches are from a motor task: a row for each trial's perturbation and reach.",
}


def offer_dot_pages(group: str, first: str) -> None:
    for label, page in (("Explore", "explore"), ("Fit", "questions"), ("Paper", "paper")):
        go = partial(link.leave_for, page, subject=subjects.key_in(group, first))
        st.button(label, key=f"{page}_dots_{group}", on_click=go)


def offer_motor_page(group: str, _first: str) -> None:
    go = partial(link.leave_for, "motor", phenomenon="measured", group=group)
    st.button("Fit COIN", key=f"motor_{group}", on_click=go)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Your data", anchor=False)
    task = TASK.show_as_buttons(label_visibility="collapsed")
wait_until_open()
if store().state_of() == "refused":
    st.warning(REFUSED)
else:
    st.caption(
        f"{NEEDS[task]} What you add is kept in this browser, and never on the server's disk. Keep "
        "your files: a browser may erase a site's data, as Safari does after seven days without a "
        "visit."
    )

if task == "dots":
    import_files(DOT_IMPORTER, partial(download, "Template", "template.csv", writing.TEMPLATE))
    list_groups(DOT_IMPORTER.groups, counts, writing.subjects_as_csv, offer_dot_pages)
    subjects.offer_real_data()
else:
    import_files(REACH_IMPORTER, partial(download, "Template", "reaches.csv", person.TEMPLATE))
    list_groups(REACH_IMPORTER.groups, person.counts, person.people_as_csv, offer_motor_page)
