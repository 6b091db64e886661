"""The one way in: drop files, confirm their columns beside a preview, and add them to a group."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.plotting.figure import Figure
from contextmem.tables.batches import Loaded, Member, tables_with_trials
from contextmem.tables.files import SUFFIXES, File
from contextmem.tables.questions import Question
from contextmem.tables.table import Table
from contextmem.ui.browser_store import store
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.groups import Groups, checked_name
from contextmem.ui.text import literal, note, refuse

MAX_PENDING_BYTES = 60 * 2**20
READING = "Reading your files"
Answers = dict[str, Any]  # What a form says, as JSON, so that it can be remembered.


@dataclass(frozen=True)
class Importer(Generic[Member]):
    """What a model supplies. Its functions are given to `compute`, so they cannot be lambdas."""

    groups: Groups[Member]
    has_trials: Callable[[Table], bool]
    is_own_format: Callable[[Table], bool]
    guess: Callable[[Table], Answers]
    # From the columns, the answers to start from, a key, and a way to try some answers out.
    form: Callable[[list[str], Answers, str, Callable[[Answers], object]], Answers]
    read: Callable[[File, Answers | None, Mapping[str, Member]], Loaded[Member]]
    preview: Callable[[Member], Figure]


class Survey(NamedTuple):
    columns: list[str]
    guess: Answers
    is_own_format: bool
    first_rows: dict[str, Sequence[str]]


class Outcome(NamedTuple):
    file: str
    refusal: str = ""
    group: str = ""
    written: Sequence[str] = ()  # The store's keys of the people that it added or changed.
    new: Sequence[str] = ()  # Those of the people that it added.
    notes: Sequence[str] = ()


def import_files(importer: Importer[Member], template: Callable[[], None]) -> None:
    state = st.session_state.setdefault(f"importing_{importer.groups.kind}", _Batch())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = _choose_group(importer.groups, state)
        files = st.file_uploader(
            "CSV, TSV, JSON or Excel: one file, or one for each person",
            [suffix[1:] for suffix in SUFFIXES],
            accept_multiple_files=True,
            key=f"files_{importer.groups.kind}_{state.drops}",
        )
        template()
    if files:
        state.take({file.file_id: File(file.name, file.getvalue()) for file in files})
        st.rerun()  # A fresh uploader, which also frees its copies.

    waiting = _add_what_needs_no_questions(importer, state, group)
    _report(importer.groups, list(state.outcomes.values()))
    if waiting:
        _ask(importer, state, group, waiting)


class _Batch:
    """Files that have been dropped, and what became of them."""

    def __init__(self) -> None:
        self.drops = 0
        self.group = ""
        self.groups_seen: list[str] = []
        self.pending: dict[str, File] = {}
        self.outcomes: dict[str, Outcome] = {}

    def take(self, files: dict[str, File]) -> None:
        if not self.pending:
            self.outcomes = {}
        for key, file in files.items():
            self.pending[key] = file
            if sum(len(each.content) for each in self.pending.values()) > MAX_PENDING_BYTES:
                self.end(key, refusal=f"at most {MAX_PENDING_BYTES // 2**20} MB can wait at a time")
        self.drops += 1

    def end(self, key: str, **outcome: Any) -> None:
        if key in self.pending:
            self.outcomes[key] = Outcome(self.pending[key].name, **outcome)
            del self.pending[key]


def _choose_group(groups: Groups[Member], state: _Batch) -> str:
    existing = list(groups.listed())
    if not state.group or state.group in set(state.groups_seen) - set(existing):
        renamed = [name for name in existing if name not in state.groups_seen]
        state.group = ["My data", *existing, *renamed][-1]
        state.outcomes = {}
    state.groups_seen = existing
    names = list(dict.fromkeys([*existing, state.group]))
    chosen = st.selectbox(
        "Add to the group",
        names,
        names.index(state.group),
        accept_new_options=True,
        help="Choose a group, or type a new name. A group is analysed together.",
        width=240,
    )
    try:
        state.group = checked_name(chosen or "")
    except InputError as error:
        refuse(error)
    return state.group


def _survey(importer: Importer[Member], file: File) -> Survey:
    tables = tables_with_trials(file, importer.has_trials)
    first = tables[0]
    rows = {name: first.body[first.header.index(name)][:5] for name in first.columns[:60]}
    is_own_format = all(map(importer.is_own_format, tables))
    return Survey(first.columns, importer.guess(first), is_own_format, rows)


def _add_what_needs_no_questions(
    importer: Importer[Member], state: _Batch, group: str
) -> dict[str, Survey]:
    """Returns the files that are left."""
    surveys = {}
    for key, file in list(state.pending.items()):
        try:
            surveys[key] = compute(partial(_survey, importer, file), READING)
        except InputError as error:
            state.end(key, refusal=str(error))
    ready = [key for key, survey in surveys.items() if survey.is_own_format]
    _add(importer, state, group, ready, None)
    return {key: survey for key, survey in surveys.items() if key in state.pending}


def _add(
    importer: Importer[Member], state: _Batch, group: str, keys: list[str], answers: Answers | None
) -> None:
    """A file that cannot be read stays, with its form."""
    for key in keys * 2:  # Predictions may come before the file that has their subject.
        if key not in state.pending:
            continue
        before = importer.groups.members(group)
        try:
            loaded = compute(partial(importer.read, state.pending[key], answers, before), READING)
        except InputError:
            continue
        # Those whom the browser has yet to store are offered to it again.
        listed = importer.groups.listed().get(group, {}).values()
        unstored = {saved.name for saved in listed if store().state_of([saved.key]) != "saved"}
        changed = {
            name: member
            for name, member in loaded.members.items()
            if name in unstored or _differs(importer, member, before.get(name))
        }
        try:
            written = importer.groups.save(group, changed)
        except InputError as error:
            state.end(key, refusal=str(error))
            continue
        key_of = dict(zip(changed, written, strict=True))
        new = [key_of[name] for name in changed if name not in before]
        state.end(key, group=group, written=written, new=new, notes=loaded.notes)
        state.groups_seen = list(importer.groups.listed())


def _differs(importer: Importer[Member], member: Member, earlier: Member | None) -> bool:
    as_data = importer.groups.as_data
    return earlier is None or (
        member is not earlier and repr(as_data(member)) != repr(as_data(earlier))
    )


def _report(groups: Groups[Member], outcomes: Sequence[Outcome]) -> None:
    """A file has joined only once the browser says that it has stored it."""
    names = {saved.key: saved.name for saved in groups.everyone()}
    lines: dict[str, list[str]] = {"saved": [], "saving": [], "refused": []}
    for file, refusal, group, written, new, _ in outcomes:
        if refusal:
            st.error(literal(f"Refused {file}: {refusal.rstrip('.')}."), icon=":material/error:")
        elif not written or any(key in names for key in written):
            who = some_of(names[key] for key in new if key in names)
            joined = f"{who} joined {group}" if who else f"{group} has these people already"
            wording = {
                "saved": f"Read {file}: {joined}.",
                "saving": f"Saving {file} in this browser…",
                "refused": f"Read {file}, but it is not stored, and will be gone when you reload.",
            }
            state = store().state_of(written)
            lines[state].append(literal(wording[state]))
    for show, said in zip((st.success, st.info, st.warning), lines.values(), strict=True):
        if said:
            with st.container(height=130 if len(said) > 4 else "content"):
                show("  \n".join(said))
    if notes := list(dict.fromkeys(line for outcome in outcomes for line in outcome.notes)):
        with st.container(height=100 if len(notes) > 3 else "content"):
            st.text("\n".join(notes))


def _ask(importer: Importer[Member], state: _Batch, group: str, waiting: dict[str, Survey]) -> None:
    """The form for the first waiting file, and for all with the same columns."""
    survey = next(iter(waiting.values()))
    alike = [
        key for key, other in waiting.items() if sorted(other.columns) == sorted(survey.columns)
    ]
    digest = hashlib.sha256(json.dumps(sorted(survey.columns)).encode()).hexdigest()[:16]
    memory = f"mapping-1/{importer.groups.kind}/{digest}"
    before = importer.groups.members(group)

    def read(key: str, answers: Answers) -> Loaded[Member] | InputError:
        try:
            return compute(partial(importer.read, state.pending[key], answers, before), READING)
        except InputError as error:
            return error

    def attempt(answers: Answers) -> object:
        """What the first file that is not simply broken makes of these answers."""
        results = (read(key, answers) for key in alike)
        return next((each for each in results if isinstance(each, Loaded | Question)), None)

    form, picture = st.columns([5, 3], gap="medium")
    with form:
        files = literal(some_of([state.pending[key].name for key in alike], 2))
        st.markdown(f"**Which column is which in {files}?** Nothing is kept until you confirm.")
        start = json.loads(store().get(memory) or "null") or survey.guess
        answers = importer.form(survey.columns, start, digest, attempt)
        results = {key: read(key, answers) for key in alike}
        sound = [key for key, result in results.items() if isinstance(result, Loaded)]
        if st.button(
            f"Add {len(sound)} file{'s' * (len(sound) != 1)}", type="primary", disabled=not sound
        ):
            with suppress(InputError):  # If the store is full, the files will say so.
                store().change({memory: json.dumps(answers)})
            _add(importer, state, group, sound, answers)
            st.rerun()
        for key, result in results.items():
            _show_pending(state, key, result)
        if others := [state.pending[key].name for key in waiting if key not in alike]:
            note(f"Next, with other columns: {some_of(others, 12)}.")
    for result in results.values():
        if isinstance(result, Loaded):
            shown = next(
                (each for name, each in result.members.items() if name not in before), None
            )
            with picture:
                chart(importer.preview(shown or next(iter(result.members.values()))), "preview")
                note(" ".join(result.notes[:4]))
            break
    picture.dataframe(survey.first_rows, hide_index=True)


def _show_pending(state: _Batch, key: str, result: Loaded[Member] | InputError) -> None:
    problem = result.problem if isinstance(result, Question) else str(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(result, Loaded):
            st.markdown(literal(f"{state.pending[key].name} is ready."), width="stretch")
        else:
            st.error(literal(f"{problem}."), icon=":material/error:")
        if st.button("Remove", key=f"remove_{key}"):
            if isinstance(result, InputError):
                state.end(key, refusal=problem)
            state.pending.pop(key, None)
            st.rerun()


def choose_columns(
    labels: Mapping[str, str], columns: list[str], start: Answers, key: str
) -> dict[str, str | None]:
    """A menu for each role, five to a row."""
    options = ["", *columns]
    chosen = {}
    for place, (role, label) in enumerate(labels.items()):
        if place % 5 == 0:
            cells = st.columns(5)
        index = options.index(start[role]) if start.get(role) in options else 0
        menu = cells[place % 5].selectbox(
            label, options, index, lambda name: name or "None", f"{role}_{key}"
        )
        chosen[role] = menu or None
    return chosen
