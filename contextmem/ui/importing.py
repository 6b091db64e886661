"""The one way in: drop files, confirm their columns beside a preview, and add them to a group."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.core.wording import count_of, some_of
from contextmem.plotting.figure import Figure
from contextmem.tables.files import File
from contextmem.tables.people import Loaded, Member
from contextmem.tables.questions import Dismissal, Question
from contextmem.tables.reading import tables_with_trials
from contextmem.tables.roles import Roles, listed
from contextmem.tables.table import Table
from contextmem.ui.browser_store import store
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.groups import Groups
from contextmem.ui.reruns import slow_button
from contextmem.ui.text import literal, note
from contextmem.ui.uploads import Uploads, offer_uploader, report

READING = "Reading your files"
MOST_VALUES = 12
Answers = dict[str, Any]  # What a form says, as JSON, so that it can be remembered.


class Form(NamedTuple):
    """What a model's form is built from."""

    key: str
    columns: list[str]
    values: dict[str, list[str]]  # Of each column that has only a few.
    start: Answers
    attempt: Callable[[Answers], object]  # Reads a file, and returns the result or the question.


@dataclass(frozen=True)
class Importer(Generic[Member]):
    """What a model supplies. Its functions are given to `compute`, so they cannot be lambdas."""

    groups: Groups[Member]
    has_trials: Callable[[Table], bool]
    usual_roles: Callable[[Table], Roles]
    guess: Callable[[Table], Answers]
    form: Callable[[Form], Answers]
    read: Callable[[File, Answers, Loaded[Member]], Loaded[Member]]
    preview: Callable[[Member], Figure]


class Survey(NamedTuple):
    columns: list[str]
    values: dict[str, list[str]]
    guess: Answers
    usual_roles: Collection[str]  # Those that are filled without being named.
    is_all_known: bool
    first_rows: dict[str, Sequence[str]]


def import_files(importer: Importer[Member], template: Callable[[], None]) -> None:
    state = st.session_state.setdefault(f"importing_{importer.groups.kind}", Uploads())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = offer_uploader(importer.groups, state)
        template()
    surveys = {}
    for key, file in list(state.pending.items()):
        try:
            surveys[key] = compute(partial(_survey, importer, file), READING)
        except InputError as error:
            state.end(key, refusal=str(error))
    _add(importer, state, group, [key for key in surveys if surveys[key].is_all_known], {})
    report(importer.groups, state)
    if waiting := {key: survey for key, survey in surveys.items() if key in state.pending}:
        _ask(importer, state, group, waiting)


def _survey(importer: Importer[Member], file: File) -> Survey:
    tables = tables_with_trials(file, importer.has_trials)
    roles = [importer.usual_roles(table) for table in tables]
    first = tables[0]
    cells = {name: first.body[first.header.index(name)] for name in first.columns}
    kinds = {
        name: dict.fromkeys(map(str.strip, dict.fromkeys(each))) for name, each in cells.items()
    }
    return Survey(
        first.columns,
        {name: list(values) for name, values in kinds.items() if len(values) <= MOST_VALUES},
        importer.guess(first),
        list(roles[0].named),
        not any(each.unused for each in roles),
        {name: cells[name][:5] for name in first.columns[:60]},
    )


def _read(
    importer: Importer[Member], file: File, group: str, answers: Answers
) -> Loaded[Member] | InputError:
    """A file's own groups are named after `group`."""
    groups = importer.groups
    before = {"": groups.members(group)}
    if answers.get("columns", {}).get("group"):
        parts = [name for name in groups.listed() if name.startswith(f"{group}: ")]
        before = {name.removeprefix(f"{group}: "): groups.members(name) for name in parts}
    try:
        return compute(partial(_read_into, importer, file, answers, before), READING)
    except InputError as error:
        return error


def _read_into(
    importer: Importer[Member], file: File, answers: Answers, before: dict[str, dict[str, Member]]
) -> Loaded[Member]:
    options = {name: answer for name, answer in answers.items() if name != "replacing"}
    return importer.read(file, options, Loaded(dict(before), "replacing" in answers))


def _add(
    importer: Importer[Member], state: Uploads, group: str, keys: list[str], answers: Answers
) -> None:
    """A file that cannot be read stays, with its form."""
    groups = importer.groups
    for key in keys * 2:  # Predictions may come before the file that has their subject.
        if key not in state.pending:
            continue
        loaded = _read(importer, state.pending[key], group, answers)
        if isinstance(loaded, InputError):
            continue
        earlier = store().items()
        named = {
            f"{group}: {label}" if label else group: each for label, each in loaded.groups.items()
        }
        try:
            written = groups.save(named)
        except InputError as error:
            state.end(key, refusal=str(error))
            continue
        for stored, item in store().items().items():
            if stored in written:
                text = earlier[stored].text if stored in earlier else None
                state.undo[stored] = state.undo.get(stored, [text])[0], item.revision
        new = [stored for stored in written if stored not in earlier]
        state.end(
            key, written=written, new=new, n_predictions=loaded.n_predictions, notes=loaded.notes
        )


def _ask(
    importer: Importer[Member], state: Uploads, group: str, waiting: dict[str, Survey]
) -> None:
    """The form for the first waiting file, and for all with the same columns."""
    first, survey = next(iter(waiting.items()))
    alike = [
        key for key, other in waiting.items() if sorted(other.columns) == sorted(survey.columns)
    ]
    digest = hashlib.sha256(json.dumps(sorted(survey.columns)).encode()).hexdigest()[:16]
    memory = f"mapping-1/{importer.groups.kind}/{digest}"
    remembered = json.loads(store().get(memory) or "null")
    # What has been offered for these files. It stays in sight, so that it can be taken back.
    offers: dict[str, Dismissal] = st.session_state.setdefault(f"offers_{first}", {})

    def completed(answers: Answers) -> Answers:
        """A menu that is left empty settles nothing, unless it takes a usual column away."""
        menus = answers["columns"].items()
        answers = answers | {"columns": {r: c for r, c in menus if c or r in survey.usual_roles}}
        for label, (_, extra) in offers.items():
            if st.session_state.get(f"{label}_{first}"):
                columns = extra.get("columns", {}) | answers["columns"]
                answers = {**answers, **extra, "columns": columns}
        return answers

    def read(key: str, answers: Answers) -> Loaded[Member] | InputError:
        return _read(importer, state.pending[key], group, completed(answers))

    def attempt(answers: Answers) -> object:
        """What the first file that is not simply broken makes of these answers."""
        results = (read(key, answers) for key in alike)
        return next((each for each in results if isinstance(each, Loaded | Question)), None)

    form, picture = st.columns([5, 3], gap="medium")
    with form:
        files = literal(some_of([state.pending[key].name for key in alike], 2))
        st.markdown(f"**Which column is which in {files}?** Nothing is kept until you confirm.")
        values = {
            name: list(
                dict.fromkeys(each for key in alike for each in waiting[key].values.get(name, ()))
            )
            for name in survey.values
        }
        start = remembered or survey.guess
        answers = importer.form(Form(digest, survey.columns, values, start, attempt))
        used = {name for names in answers["columns"].values() for name in listed(names)}
        if unused := [name for name in survey.columns if name not in used]:
            note(f"Not used: {some_of(unused, 30)}.")
    with picture:  # Beside the top of the form, where a question cannot be missed.
        results = {key: read(key, answers) for key in alike}
        for key, result in results.items():
            _show_pending(state, key, result)
            if offer := getattr(result, "dismissal", None):
                offers[offer.label] = offer
        for label in offers:
            st.checkbox(label, key=f"{label}_{first}")
        sound = [key for key, result in results.items() if isinstance(result, Loaded)]

        def add() -> None:
            with suppress(InputError):  # If the store is full, the files will say so.
                store().change({memory: json.dumps(answers)})
            _add(importer, state, group, sound, completed(answers))

        label = f"Add {count_of(len(sound), 'file')}"
        slow_button(label, f"add_{digest}", add, type="primary", disabled=not sound)
        if others := [state.pending[key].name for key in waiting if key not in alike]:
            note(f"Next, with other columns: {some_of(others, 12)}.")
        if loaded := next((each for each in results.values() if isinstance(each, Loaded)), None):
            if loaded.latest:
                chart(importer.preview(loaded.latest), "preview")
            note(" ".join(loaded.notes[:4]))
        st.dataframe(survey.first_rows, hide_index=True)


def _show_pending(state: Uploads, key: str, result: Loaded[Member] | InputError) -> None:
    problem = result.problem if isinstance(result, Question) else str(result)

    def skip() -> None:
        if isinstance(result, InputError):
            state.end(key, refusal=problem)
        state.pending.pop(key, None)

    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(result, Loaded):
            people = count_of(result.n_people, "person", "people")
            held = people if result.n_people else f"{result.n_predictions:,} new predictions"
            st.markdown(
                literal(f"{state.pending[key].name} is ready, with {held}."), width="stretch"
            )
        else:
            show = st.warning if isinstance(result, Question) else st.error
            show(literal(f"{problem}."))
        st.button("Skip this file", f"remove_{key}", on_click=skip)


def choose_columns(labels: Mapping[str, str], form: Form, several: bool = False) -> dict[str, Any]:
    """A menu for each role, in rows. With `several`, each takes a list of columns."""
    width = 2 if several else 4 if len(labels) <= 4 else -(-len(labels) // 2)
    chosen: dict[str, Any] = {}
    for place, (role, label) in enumerate(labels.items()):
        if place % width == 0:
            cells = st.columns(min(width, len(labels)))
        start = [name for name in listed(form.start["columns"].get(role)) if name in form.columns]
        cell = cells[place % width]
        if several:
            chosen[role] = cell.multiselect(label, form.columns, start, key=f"{role}s_{form.key}")
        else:
            options = ["", *form.columns]
            index = options.index(start[0]) if start else 0
            menu = cell.selectbox(
                label, options, index, lambda name: name or "None", f"{role}_{form.key}"
            )
            chosen[role] = menu or None
    return chosen
