"""The files that a visitor has dropped, and what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from contextmem.core.wording import some_of
from contextmem.tables.files import SUFFIXES, File
from contextmem.tables.limits import MAX_BYTES
from contextmem.tables.people import Member
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.components import mount
from contextmem.ui.groups import Groups, checked_name
from contextmem.ui.text import literal

MAX_PENDING_BYTES = 60 * 2**20


class Outcome(NamedTuple):
    file: str
    refusal: str = ""
    written: Sequence[str] = ()  # The store's keys of the people that it added or changed.
    new: Sequence[str] = ()  # Those of the people that it added.
    n_predictions: int = 0
    notes: Sequence[str] = ()


@dataclass
class Uploads:
    drops: int = 0
    too_large: list[str] = field(default_factory=list)  # Streamlit never sends these.
    pending: dict[str, File] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    # For each key that these files wrote: its text before, and the revision that they left.
    undo: dict[str, tuple[str | None, str]] = field(default_factory=dict)

    def take(self, files: dict[str, File]) -> None:
        if not self.pending:
            self.outcomes = {}
        self.undo = {}
        for key, file in files.items():
            self.pending[key] = file
            if not file.name.lower().endswith(SUFFIXES):
                self.end(key, refusal="save it as CSV, TSV, JSON or Excel (.xlsx)")
            elif sum(len(each.content) for each in self.pending.values()) > MAX_PENDING_BYTES:
                self.end(key, refusal=f"at most {MAX_PENDING_BYTES // 2**20} MB can wait at a time")
        self.drops += 1

    def end(self, key: str, **outcome: Any) -> None:
        if key in self.pending:
            self.outcomes[key] = Outcome(self.pending[key].name, **outcome)
            del self.pending[key]

    def take_back(self) -> None:
        store().change({key: text for key, (text, _) in self.undo.items()})
        self.outcomes = {
            key: each
            for key, each in self.outcomes.items()
            if self.undo.keys().isdisjoint(each.written)
        }
        self.undo = {}
        st.toast("Undoing the last addition.")


def offer_uploader(groups: Groups[Member], state: Uploads) -> str:
    """Returns the name of the group to add to."""
    kind = groups.kind
    existing = list(groups.listed())
    # Among the settings, so that it follows the group through a renaming.
    name = link.settings().setdefault(f"adding_{kind}", ["My data", *existing][-1])
    st.session_state[f"group_{kind}"] = name

    def take(key: str) -> None:
        link.settings()[f"adding_{kind}"] = checked_name(st.session_state[key])

    about = "Type a new name, or choose a group. A group is analysed together."
    typed = link.or_notify(take, f"group_{kind}")
    st.text_input("Add to the group", key=f"group_{kind}", on_change=typed, help=about, width=200)
    if set(existing) - {name}:
        chosen = link.or_notify(take, f"menu_{kind}")
        st.menu_button("Choose", existing, key=f"menu_{kind}", format_func=literal, on_click=chosen)
    with st.container(key="uploader"):
        label = "CSV, TSV, JSON or Excel: one file, or one for each person"
        files = st.file_uploader(
            label, accept_multiple_files=True, key=f"files_{kind}_{state.drops}"
        )

    def refuse(names: list[str]) -> None:
        state.too_large = names

    mount("shell/uploader.js", "view_uploader", {"most": 20 * 10**6}, refuse)
    if files:
        state.take({file.file_id: File(file.name, file.getvalue()) for file in files})
        st.rerun()  # A fresh uploader, which also frees its copies.
    return name


def report(groups: Groups[Member], state: Uploads) -> None:
    """A file has joined only once the browser says that it has stored it."""
    saved = {each.key: each for each in groups.everyone()}
    outcomes = list(state.outcomes.values())
    arrived = {*(each.file for each in outcomes), *(file.name for file in state.pending.values())}
    too_large = f"it is larger than the limit of {MAX_BYTES // 2**20} MB a file"
    outcomes += [Outcome(name, too_large) for name in state.too_large if name not in arrived]
    lines: dict[str, list[str]] = {"saved": [], "saving": [], "refused": []}
    for file, refusal, written, new, n_predictions, _ in outcomes:
        people = [saved[key] for key in new or written if key in saved]
        if refusal:
            reason = refusal.removeprefix(f"{file}: ").rstrip(".")
            st.error(literal(f"Refused {file}: {reason}."), icon=":material/error:")
        elif people or not written:
            who = some_of(dict.fromkeys(each.name for each in people))
            where = some_of(dict.fromkeys(each.group for each in people))
            what = f"added {n_predictions:,} predictions to" if n_predictions else "updated"
            change = f"{who} joined {where}" if new else f"{what} {who} in {where}"
            wording = {
                "saved": f"Read {file}: {change if written else 'it has nothing new'}.",
                "saving": f"Saving {file} in this browser…",
                "refused": f"Read {file}, but it is not stored, and will be gone when you reload.",
            }
            lines[store().state_of(written)].append(literal(wording[store().state_of(written)]))
    for show, said in zip((st.success, st.info, st.warning), lines.values(), strict=True):
        if said:
            with st.container(height=130 if len(said) > 4 else "content"):
                show("  \n".join(said))
    if notes := list(dict.fromkeys(line for outcome in outcomes for line in outcome.notes)):
        with st.container(height=100 if len(notes) > 3 else "content"):
            st.text("\n".join(notes))
    now = {key: item.revision for key, item in store().items().items()}
    if state.undo and all(now.get(key) == left for key, (_, left) in state.undo.items()):
        st.button(
            "Undo this addition", on_click=link.or_notify(state.take_back), icon=":material/undo:"
        )
