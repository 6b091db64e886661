"""Choosing whose measured reaches to show."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from contextmem.coin.data.group_mean import group_mean
from contextmem.coin.data.person import Person
from contextmem.coin.ui.importing import GROUPS
from contextmem.core.wording import some_of
from contextmem.ui import link
from contextmem.ui.browser_store import wait_until_open
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.text import note
from contextmem.ui.viewport import controls_area


class Measured(NamedTuple):
    group: str
    people: dict[str, Person]
    shown: Person  # One of them, or their mean.


def choose_measured() -> Measured | None:
    wait_until_open()
    if not (groups := GROUPS.listed()):
        st.info("There are no reaching experiments in this browser yet.")
        go = partial(link.leave_for, "data", task="reaches")
        st.button("Add one on the Data page", type="primary", on_click=go)
        return None
    with controls_area():
        names = {name: name for name in groups}
        group = Choice("group", "Group", next(iter(groups)), None, names).show()
        people = GROUPS.members(group)
        everyone = partial(group_mean, list(people.values()))
        mean, differences = compute(everyone, cheap=True) if len(people) > 1 else (None, "")
        options = ({"": "The group's mean"} if mean else {}) | {name: name for name in people}
        person = Choice("person", "Person", next(iter(options)), None, options).show()
    note(f"In the group “{group}”: {some_of(people, 8)}. {differences}")
    return Measured(group, people, people.get(person) or mean or next(iter(people.values())))
