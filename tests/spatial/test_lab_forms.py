"""Each kind of file in ../shared/data/as_saved, as it is there and in other spellings."""

import io
import json
import re
import resource
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import contextmem as cm
from contextmem.spatial.data.subject import describe
from contextmem.spatial.data.writing import subjects_as_csv
from tests.conftest import refused

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

POSITIONS = ["x", "y", "x_resp", "y_resp"]
CLEAN = pd.DataFrame(
    np.random.default_rng(0).uniform(-0.7, 0.7, (48, 4)).round(3), columns=POSITIONS
)
CLEAN[POSITIONS[2:]] = (CLEAN[POSITIONS[:2]].to_numpy() + CLEAN[POSITIONS[2:]] / 7).round(3)
CLEAN.insert(0, "block", np.tile(np.repeat([1, 2, 3], 8), 2))
CLEAN.insert(0, "trial", np.tile(np.arange(1, 25), 2))
CLEAN.insert(0, "subject", np.repeat(["ann", "Sum"], 24))
AGAIN = (CLEAN["trial"] - 1) % 8
PAIRS = {"columns": {"x": "at", "y": "at", "x_resp": "click", "y_resp": "click"}}


def csv(table, **options):
    return table.to_csv(**{"index": False} | options)


def in_pairs(form):
    cells = {
        name: [form.format(*xy) for xy in CLEAN[axes].to_numpy()]
        for name, axes in (("at", POSITIONS[:2]), ("click", POSITIONS[2:]))
    }
    return csv(CLEAN.drop(columns=POSITIONS).assign(**cells), sep=";"), PAIRS


def apart(order, repeat_the_dot=False):
    study = CLEAN.drop(columns=POSITIONS[2:])
    rows = pd.concat([study, CLEAN if repeat_the_dot else CLEAN.drop(columns=POSITIONS[:2])])
    return rows.sort_index(kind="stable").drop(columns="trial") if order == "in turn" else rows


def records(table):
    return [row.dropna().to_dict() for _, row in table.iterrows()]


def book(change):
    workbook = openpyxl.Workbook()
    for row in [list(CLEAN), *CLEAN.to_numpy().tolist()]:
        workbook.active.append(row)
    change(workbook, workbook.active)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def merge(_, sheet):
    for cells in ("A2:A25", "A26:A49", *(f"C{row}:C{row + 7}" for row in range(2, 49, 8))):
        sheet.merge_cells(cells)


def add_other_sheets(workbook, sheet):
    workbook.copy_worksheet(sheet).sheet_state = "veryHidden"
    people = workbook.create_sheet("People", 0)
    for row in (["subject", "age", "height"], ["ann", 21, 170], ["Sum", 30, 181]):
        people.append(row)


def format_far_cells(workbook, sheet):
    sheet["XFD3"].number_format = "0.0"
    for _ in range(20):
        workbook.create_sheet()["A500000"].number_format = "0.0"


FORMS = {
    "restarts by block": (csv(CLEAN.assign(trial=AGAIN)), {}),
    "restarts, shuffled": (csv(CLEAN.assign(trial=AGAIN).sample(frac=1, random_state=0)), {}),
    "restarts by session": (
        csv(
            CLEAN.assign(
                trial=(CLEAN["trial"] - 1) % 12,
                Session=np.where(CLEAN["trial"] > 12, "after", "before"),
            )
        ),
        {},
    ),
    "numpy cells": (
        csv(
            CLEAN.assign(
                x=[f"np.float32({x})" for x in CLEAN["x"]],
                x_resp=[f"array([0. , {x}])" for x in CLEAN["x_resp"]],
            )
        ),
        {},
    ),
    **{
        form: in_pairs(form)
        for form in (
            "({}, {})",
            "[{}  {} ]",
            "c({},{})",
            "array([{}, {}])",
            "[[0, 0], [{}, {}]]",
            "(np.float64({}), np.float64({}))",
            "{{'y': {1}, 'max': 9, 'x': {0}}}",
        )
    },
    "separate rows": (csv(apart("in turn")), {}),
    "separate rows that repeat the dot": (csv(apart("in turn", True)), {}),
    "the test after all the study": (csv(apart("by phase")), {}),
    "json lines": ("\n".join(map(json.dumps, records(CLEAN))), {}),
    "json by participant": (
        "".join(json.dumps(records(rows)) for _, rows in apart("in turn").groupby("subject")),
        {},
    ),
    "json with facts": (
        json.dumps(
            [
                {"subject": name, "trials": records(rows.drop(columns="subject"))}
                for name, rows in CLEAN.groupby("subject")
            ]
        ),
        {},
    ),
    "joined in another order": (
        csv(CLEAN[:24]) + csv(CLEAN[24:].iloc[:, ::-1].assign(rt=3).rename(columns=str.upper)),
        {},
    ),
    "asides": (
        csv(
            CLEAN.assign(
                rt=np.random.default_rng(1).gamma(9, 0.08, 48).round(3),
                age=np.repeat([21, 34], 24),
                date=np.repeat(["2024-01-05", "2024-01-06", "5/2/24", "6 Feb 2024"], 12),
            )
        ),
        {},
    ),
    "row names": (CLEAN.to_csv(sep="\t", index_label=False), {}),
    "spaces and decimal commas": (csv(CLEAN, sep=" ", decimal=","), {}),
    "a commented header": ("# " + csv(CLEAN, sep=" "), {}),
    "summaries": (csv(CLEAN) + "ann,Mean,,0.1,0.1,0.1,0.1\n\nSD:,,,0.2,0.2,0.2,0.2\n", {}),
    "merged cells": (book(merge), {}),
    "other sheets": (book(add_other_sheets), {}),
    "far formatted cells": (book(format_far_cells), {}),
}


def assert_same(found, expected, blocks=True):
    assert set(found) == set(expected)
    for name, subject in expected.items():
        for field in ("studied", "recalled", "trials", *["blocks"] * blocks):
            np.testing.assert_allclose(getattr(found[name], field), getattr(subject, field))


@pytest.mark.parametrize("form", FORMS)
def test_each_kind_of_file_gives_the_clean_result(write, form):
    content, options = FORMS[form]
    assert_same(cm.load(write(content, "lab.txt"), **options), cm.load(write(csv(CLEAN))))


MOUSE = {
    "subject": "participant",
    "x": "dot_x",
    "y": "dot_y",
    "x_resp": "mouse.x",
    "y_resp": "mouse.y",
}
# File -> what it is asked, and the answer.
ASKED = {
    "pair_cells.csv": ("x=pos", {"columns": PAIRS["columns"] | {"x": "pos", "y": "pos"}}),
    "target_and_click.csv": (
        "If the dots, give --columns x=target_x,y=target_y,x_resp=x,y_resp=y",
        {"columns": {"x": "target_x", "y": "target_y", "x_resp": "x", "y_resp": "y"}},
    ),
    "other_names.csv": (
        "subject=worker",
        {"columns": {"subject": "worker", "x_resp": "click_x", "y_resp": "click_y"}},
    ),
    "mouse_per_block.csv": (
        "x_resp=mouse.x,x_resp=mouse_2.x,x_resp=mouse_3.x,y_resp=mouse.y,",
        {"columns": {f"{a}_resp": [f"mouse{n}.{a}" for n in ("", "_2", "_3")] for a in "xy"}},
    ),
    "object_cells.csv": (
        "x_resp=response,y_resp=response",
        {"columns": {"x_resp": "response", "y_resp": "response"}},
    ),
    "height_units.csv": ("x=dot_x", {"columns": MOUSE, "radius": 0.4}),
}
AS_THEY_ARE = "trial_restarts.csv numpy_cells.csv separate_rows.csv records.json r_table.txt "
AS_THEY_ARE += "mean_row.csv merged_cells.xlsx extra_sheets.xlsx joined_reordered.csv"


@pytest.mark.parametrize("name", [*AS_THEY_ARE.split(), *ASKED])
def test_the_listed_files(reference, name):
    path = reference / "as_saved" / f"dots_{name}"
    question, answer = ASKED.get(name, ("", {}))
    if question:
        with refused(question):
            cm.load(path)
    clean = cm.load(path.with_name("dots_clean.csv"))
    assert_same(cm.load(path, **answer), clean, blocks=not re.match("sep|rec", name))


def test_the_listed_files_that_need_more(reference):
    folder = reference / "as_saved"
    for name, options, message in [
        ("dots_height_units.csv", {"columns": MOUSE}, "--centre 0 0 --radius"),
        (
            "dots_mouse_per_block.csv",
            {"columns": {"x_resp": "mouse.x", "y_resp": "mouse.y"}},
            "x_resp=mouse.x,x_resp=mouse_2.x,x_resp=mouse_3.x,",
        ),
        ("dots_no_header.txt", {}, "columns are 1, 2, 3, 4"),
        ("dots_unsaved_formulas.xlsx", {}, "open the workbook .* and save it"),
    ]:
        with refused(message):
            cm.load(folder / name, **options)
    (found,) = cm.load(
        folder / "dots_no_header.txt", columns=dict(zip(POSITIONS, "1234", strict=True))
    ).values()
    assert_same({"s1": found}, {"s1": cm.load(folder / "dots_clean.csv")["s1"]}, blocks=False)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CLEAN.rename(columns={"subject": "who"}), "subject=who"),
        (
            CLEAN.rename(columns={"x_resp": "stimX", "y_resp": "stimY"}),
            "stimX, stimY may hold the responses, or the dots",
        ),
        (apart("by phase").drop(columns="trial"), "no dot of its own"),
    ],
)
def test_what_could_be_misread_is_asked_about(write, table, message):
    with refused(message):
        cm.load(write(csv(table)))


def test_the_same_data_twice_is_skipped_and_its_predictions_join(write):
    asked = "subject,trial,x,y,x_resp,y_resp,horizon\nann,3,,,0.1,0.2,5\n"
    files = (
        write(asked, "a.csv"),
        write(csv(CLEAN), "b.csv"),
        write(csv(CLEAN.replace("ann", "bea")), "c.csv"),
        write(asked, "d.csv"),
    )
    with pytest.warns(UserWarning, match="skipped bea, whose data is already here as ann"):
        subjects = cm.load(files)
    assert list(subjects) == ["ann", "Sum"]
    assert subjects["ann"].predictions.after.tolist() == [3]


def test_a_subject_on_another_scale_is_pointed_out(write):
    small = CLEAN.copy()
    small.loc[:23, POSITIONS] /= 4
    with pytest.warns(UserWarning, match="ann is on a very different scale"):
        cm.load(write(csv(small)))


@pytest.mark.parametrize("name", ["cr\r=2+2", "a;=1", "'=x", "mean", "a\nb"])
def test_whatever_loads_exports_and_loads_again(write, name):
    speck = pd.concat([CLEAN.assign(subject=name).drop(columns="trial")])
    loaded = cm.load(write(csv(speck, quoting=1)), radius=100)
    text = subjects_as_csv(loaded.values())
    assert len(pd.read_csv(io.StringIO(text, newline=""))) == 48
    assert_same(cm.load(write(text.encode())), loaded)


def test_only_the_published_group_is_called_real(real, simulated):
    eight = list(real.values())
    assert describe(eight) == "the 8 real subjects"
    assert "real" not in describe(eight[:3]) + describe([*eight[:7], simulated["simulated-1"]])


def repeated_text():
    """One long shared string, in 50,000 cells."""
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    additions = {
        "</sheetData>": '<row><c t="s"><v>0</v></c><c><v>1</v></c></row>' * 50_000,
        "</Types>": f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/>',
    }
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(book(lambda *_: None))) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        new.writestr(
            "xl/sharedStrings.xml", f'<sst xmlns="{space}"><si><t>{"w" * 32_000}</t></si></sst>'
        )
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            text = old.read(name).decode()
            for end, added in additions.items():
                text = text.replace(end, added + end)
            new.writestr(name, text)
    return content.getvalue()


TOO_MUCH = {
    "characters": repeated_text,
    "predictions; the limit": lambda: "x,y,x_resp,y_resp,horizon\n0,0,,,\n" + ",,0,0,1\n" * 400_000,
    "2,000 columns": lambda: json.dumps([{f"k{n}": 1} for n in range(100_000)]),
    "600,000 rows": lambda: '[{"x":0}' + ",{}" * 6_000_000 + "]",
    "limit of 40,000,000": lambda: json.dumps(
        {"note": "w" * 10**6, "trials": [{"x": 0, "y": 0}] * 5000}
    ),
    "nested too deeply": lambda: '{"a":' * 100_000,
}


@pytest.mark.slow
@pytest.mark.parametrize("message", TOO_MUCH)
def test_too_much_is_refused_within_a_cap_on_time_and_memory(write, message):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
        resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29, 3 * 2**29))

    command = [sys.executable, "-m", "contextmem", "run", write(TOO_MUCH[message]())]
    refusal = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True).stderr
    assert message in refusal
    assert refusal.count("\n") == 1


def test_a_second_copy_with_blocks_adds_them(write):
    rows = [f"ann,{n},0.{n},0.1,0.{n},0.2" for n in range(1, 5)]
    bare = write("subject,trial,x,y,x_resp,y_resp\n" + "\n".join(rows), "a.csv")
    fuller = "subject,trial,x,y,x_resp,y_resp,block\n" + "\n".join(
        f"{row},{block}" for row, block in zip(rows, "aabb", strict=True)
    )
    with pytest.warns(UserWarning) as notes:
        (subject,) = cm.load([bare, write(fuller, "b.csv")]).values()
    assert list(subject.blocks) == [1, 1, 2, 2]
    assert "took only what is new" in " ".join(str(note.message) for note in notes)


def test_a_row_of_means_with_a_mean_trial_number_is_nobody(write):
    text = "subject,trial,x,y\nann,1,0.1,0.2\nann,2,0.3,0.2\nann,3,0.2,0.2\nMean,2,0.2,0.2\n"
    with pytest.warns(UserWarning, match="totals or means"):
        assert list(cm.load(write(text))) == ["ann"]
