"""Showing a visitor's groups, and renaming or removing one of them or one person."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import streamlit as st

from contextmem.core.errors import InputError
from contextmem.tables.batches import Member, oddities
from contextmem.ui.downloads import download
from contextmem.ui.groups import Groups
from contextmem.ui.text import literal, note, refuse


def list_groups(
    groups: Groups[Member],
    summary: Callable[[Member], dict[str, Any]],
    as_csv: Callable[[Iterable[Member]], str],
    offer_pages: Callable[[str, Member], None],
) -> None:
    for group, members in groups.all().items():
        key = f"{groups.kind}_{group}"
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{literal(group)}**", width="stretch")
                offer_pages(group, next(iter(members.values())))
                download("CSV", f"{group}.csv", lambda people=members: as_csv(people.values()), key)  # type: ignore[misc]
                with st.popover("Rename or remove", key=f"edit_{key}"):
                    _edit(groups, group, list(members), key)
            rows = [{"Name": name} | summary(member) for name, member in members.items()]
            st.dataframe(pd.DataFrame(rows), hide_index=True, height=min(35 * len(rows) + 38, 250))
            note(" ".join(oddities(members)))


def _edit(groups: Groups[Member], group: str, names: list[str], key: str) -> None:
    # Nothing is chosen at first, or after a change, so a second click cannot remove something else.
    chosen = st.selectbox(
        "What",
        ["", *names],
        None,
        lambda name: name or "The whole group",
        f"what_{key}_{names}",
        placeholder="Choose a person, or the whole group",
    )
    new_name = st.text_input("New name", key=f"name_{key}")
    with st.container(horizontal=True):
        if st.button("Rename", key=f"rename_{key}", disabled=chosen is None):
            try:
                groups.rename(group, chosen or None, new_name)
                st.rerun()
            except InputError as error:
                refuse(error)
        target = {None: "", "": "the whole group"}.get(chosen, chosen)
        if st.button(
            literal(f"Remove {target}"), key=f"drop_{key}_{chosen}", disabled=chosen is None
        ):
            groups.remove(group, chosen or None)
            st.rerun()
