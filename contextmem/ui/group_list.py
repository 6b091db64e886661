"""Showing a visitor's groups, and renaming or removing one of them or one person."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from contextmem.core.wording import count_of
from contextmem.tables.people import Member, oddities
from contextmem.ui.browser_store import store
from contextmem.ui.downloads import download
from contextmem.ui.groups import DAMAGED, Groups, Saved, erase
from contextmem.ui.reruns import slow_button
from contextmem.ui.text import literal, note

SHOWN_AT_ONCE = 2 * 2**20  # Characters. A larger group stays in the browser until it is asked for.
STATES = {"saving": " · saving…", "refused": " · not stored", "saved": ""}


def list_groups(
    groups: Groups[Member],
    summary: Callable[[Member], dict[str, Any]],
    as_csv: Callable[[Iterable[Member]], str],
    offer_pages: Callable[[str, str], None],
) -> None:
    """`offer_pages` is given a group's name, and its first person's."""
    shown = st.session_state.setdefault(f"shown_{groups.kind}", set())
    places = {}
    for group, people in groups.listed().items():
        key = f"{groups.kind}_{group}"
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{literal(group)}** · {_describe(people.values())}", width="stretch")
                offer_pages(group, next(iter(people)))
                button = st.container(width="content")
                with st.popover("Rename or remove", key=f"edit_{key}"):
                    _edit(groups, group, list(people), key)
            unread = sum(saved.size for saved in people.values() if not saved.member)
            if unread < SHOWN_AT_ONCE or group in shown:
                places[group] = button, st.container()
            else:
                button.button("Show everyone", f"show_{key}", on_click=shown.add, args=(group,))
    if damaged := groups.damaged():
        st.warning(DAMAGED)
        st.button("Remove what cannot be read", on_click=erase, args=(damaged,))

    # These may wait for the browser, so they come after everything that can remove a group.
    for group, (button, table) in places.items():
        members = groups.members(group)
        with button:
            make = partial(as_csv, members.values())
            download("CSV", f"{group}.csv", make, f"{groups.kind}_{group}")
        with table:
            rows = [{"Name": name} | summary(member) for name, member in members.items()]
            st.dataframe(pd.DataFrame(rows), hide_index=True, height=min(35 * len(rows) + 38, 250))
            note(" ".join(oddities(members)))


def _describe(people: Collection[Saved]) -> str:
    count = count_of(len(people), "person", "people")
    megabytes = sum(saved.size for saved in people) / 2**20
    state = store().state_of([saved.key for saved in people])
    return count + f" · {megabytes:.0f} MB" * (megabytes >= 1) + STATES[state]


def _edit(groups: Groups[Member], group: str, names: list[str], key: str) -> None:
    # Nothing is chosen at first, or after a change, so a second click cannot remove something else.
    chosen = st.selectbox(
        "What",
        ["", *names],
        None,
        lambda name: name or "The whole group",
        f"what_{key}_{hash(tuple(names))}",
        placeholder="Choose a person, or the whole group",
    )
    new_name = st.text_input("New name", key=f"name_{key}")
    row = st.container(horizontal=True)
    rename = partial(groups.rename, group, chosen or None, new_name)
    slow_button("Rename", f"rename_{key}_{chosen}", rename, row, disabled=chosen is None)
    target = {None: "", "": "the whole group"}.get(chosen, chosen)
    row.button(
        literal(f"Remove {target}"),
        key=f"drop_{key}_{chosen}",
        disabled=chosen is None,
        on_click=groups.remove,
        args=(group, chosen or None),
    )
