import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contextmem as cm
from contextmem.spatial.data.layouts import Layout, suggest_columns
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.data.writing import TEMPLATE, subjects_as_csv
from contextmem.tables.files import File, files_at
from contextmem.tables.reading import read_tables
from tests.conftest import refused
from tests.samples import sample_subjects

CLEAN = """subject,trial,x,y,x_resp,y_resp,block,horizon
Zoë,1,0.5,0.25,0.4,0.2,1,
Zoë,2,-0.125,0.75,,,1,
Zoë,2,,,0.3,-0.1,1,5
Zoë,3,0.1,-0.6,1.2,-0.5,2,
"""
HEADER, *ROWS = CLEAN.splitlines()
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read_paths(path, layout=None):
    loaded = read_files(files_at(path), layout)
    return loaded.members(), loaded.notes


def lines(*rows):
    return "\n".join(rows) + "\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    content = io.BytesIO()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in text.splitlines():
            cells = row.split(",")
            sheet.append([float(c) if c[-1:].isdigit() else c or None for c in cells])
    book.save(content)
    return content.getvalue()


AS_SAVED = {
    "clean": CLEAN,
    "decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "header case": lines(" Subject , TRIAL,X ,Y,X Resp,y_Resp,Block,Horizon", *ROWS),
    "title": "Dots, session 2, lab B\n\n" + SEMICOLONS,
    "empty rows": lines(HEADER, "", ROWS[0], ",,,,,,,", *ROWS[1:], ""),
    "index column": lines("," + HEADER, *(f"{i},{row}" for i, row in enumerate(ROWS))),
    "trailing comma": lines(HEADER, *(row + "," for row in ROWS)),
    "NA": CLEAN.replace(",,,", ",NA,N/A,"),
    "instructions": lines(HEADER, "Press space to begin", ROWS[0], ",,Rest now,,,,,", *ROWS[1:]),
    "out of order": lines(HEADER, *reversed(ROWS)),
    "mouse lists": CLEAN.replace("0.4,0.2", '"[0.0, 0.1, 0.4]",[0.2]').replace("75,,", "75,[],[]"),
    "typeset minus": CLEAN.replace("-", "−"),
    "repeated header": lines(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "excel": workbook(Data="Title\n\n" + CLEAN),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_files_as_people_save_them(write, form):
    subject = read_paths(write(AS_SAVED[form]))[0]["Zoë"]
    assert subject.studied.tolist() == [[0.5, 0.25], [-0.125, 0.75], [0.1, -0.6]]
    np.testing.assert_equal(subject.recalled, [[0.4, 0.2], [np.nan, np.nan], [1.2, -0.5]])
    assert subject.blocks.tolist() == [1, 1, 2]
    assert [part.tolist() for part in subject.predictions] == [[2], [5], [[0.3, -0.1]]]


def test_rows_left_out_are_reported(write):
    text = lines(
        "Title", *AS_SAVED["instructions"].splitlines(), "Zoë,9,,,0,0,1,1", "Zoë,3,,,,,1,1"
    )
    with pytest.warns(UserWarning) as caught:
        cm.load(write(text))
    assert [str(warning.message).split("left out ")[1] for warning in caught] == [
        "1 row above the header (row 1).",
        "2 rows with no studied position (row 3, 5).",
        "1 row with a horizon but no answer (row 10).",
        "1 row of predictions after a trial that is not there (row 9).",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no table"),
        ("x,y\n", "has no table"),
        (bytes(range(256)), "not a CSV"),
        (b"PK\x03\x04 broken", "damaged"),
        (CLEAN.replace("0.75", "0.7five"), "row 3, column 'y': '0.7five' is not a number"),
        (CLEAN.replace("0.75", "inf"), "row 3, column 'y'"),
        (CLEAN.replace("Zoë,2,-", "Zoë,1,-"), "rows 2 and 3: subject Zoë has trial 1 twice"),
        (CLEAN.replace("Zoë,3", "Zoë,"), "row 5, column 'trial'"),
        (CLEAN.replace("Zoë,3", ",3"), "row 5, column 'subject'"),
        (CLEAN.replace(",5\n", ",-5\n"), "row 4, column 'horizon'"),
        ("x,y\n0,5,0,25\n", "row 2 has more cells"),
        ('x,y\n"1,234",0.5\n', "row 2, column 'x'.*thousands"),
        ('x,y,note\n0,0,"oops\n0.1,0,b\n', "unclosed quotation"),
        ("x\ty\n0.4\t-0.2\t0.1\n", "Is a name missing"),
        ("x\ty\n960\t540\n1,020\t540\n", "row 3, column 'x'.*thousands"),
        ("x;y\n960;540\n1.020;540\n", "row 3, column 'x'.*thousands"),
        ("x,y,x_resp,y_resp,horizon\n0,0,,,\n" + ",,400,300,1\n" * 3, "responses lie far"),
        ("x,y,X\n0,0,1\n", "more than one column"),
        ("left,top\n0,0\n", "--columns x=COLUMN"),
        ("participant,x,y\na,0,0\nb,0,0\n", "tell people apart.*subject=participant"),
        ("x,y\n400,300\n500,200\n300,400\n", "outside the circle.*--centre 400 300 --radius 141"),
        ("x,y,x_resp,y_resp\n" + "0,0,400,300\n" * 3, "responses lie far outside"),
        ("x,y\n" + "0.1,0.5\n0.9,0.5\n0.5,0.1\n0.5,0.9\n" * 10, "from 0 to 1"),
        ("x,y\n" + "0,0\n" * 5001, "limit is 5,000"),
        ("subject,x,y\n" + "".join(f"{i},0,0\n" for i in range(501)), "500 subjects"),
        ("x,y\n" + "0" * 21 * 2**20, "20 MB"),
        ("x,y\n" + "," * 3000 + "1", "2,000 columns"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_files_are_refused_with_the_cause(write, text, message):
    with refused(message):
        cm.load(write(text))


@pytest.mark.parametrize("above", ["Made by,a tool,on,some,day\n", "Session,2\n\n", ""])
@pytest.mark.parametrize("below", ["", "units,units\n", "Welcome\n"])
def test_the_header_is_found_among_other_words(write, above, below):
    path = write(f"{above}px,py\n{below}-0.1,0.2\n")
    (subject,) = read_paths(path, Layout({"x": "px", "y": "py"}))[0].values()
    assert subject.studied.tolist() == [[-0.1, 0.2]]


def test_codes_and_half_responses_are_reported_as_missing(write):
    subjects, notes = read_paths(write("x,y,x_resp,y_resp\n0,0,-999,0.3\n0,0,0.1,\n0,0,1.4,1\n"))
    assert np.isnan(subjects["data"].recalled).all(axis=1).tolist() == [True, True, False]
    assert "no response (row 2, 3)" in notes[0]


def test_a_total_is_no_subject_and_a_mistyped_name_is_pointed_out(write):
    subjects, notes = read_paths(write("subject,x,y\nann,0,0\nAnn,0,0\nTotal,0,0\n"))
    assert list(subjects) == ["ann", "Ann"]
    assert "totals or means (row 4)" in notes[0]
    assert "ann, Ann are read as different" in notes[1]


def test_a_workbook_that_unpacks_too_far_is_refused(write):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(101 * 2**20))
    with refused("unpacks"):
        cm.load(write(content.getvalue(), "large.xlsx"))


def test_pixels_and_polar_give_the_same_dots(write):
    expected = np.array([[0.5, 0], [0, 0.25], [-1, 0]])
    pixels = write("px,py\n500,300\n400,250\n200,300\n")
    options = {"centre": (400, 300), "radius": 200, "y_down": True}
    loaded = cm.load(pixels, columns={"x": "px", "y": "py"}, **options)
    assert loaded["data"].studied == pytest.approx(expected)
    polar = write("ecc,angle\n5,0\n2.5,90\n10,180\n")
    options = {"columns": {"r": "ecc", "theta": "angle"}, "radius": 10}
    assert cm.load(polar, angles="degrees", **options)["data"].studied == pytest.approx(expected)
    for angles, message in ((None, "--angles"), ("radians", "looks like degrees")):
        with refused(message):
            cm.load(polar, angles=angles, **options)


def test_one_file_or_sheet_per_participant(write, tmp_path):
    write("x,y\n0.1,0\n", "ann.csv")
    write("subject,x,y\nann,0.2,0\n", "bea.tsv")
    write(workbook(cy="x,y\n0.3,0", di="x,y\n0.4,0", notes="Run on Monday"), "rest.xlsx")
    subjects, notes = read_paths(tmp_path)
    assert {name: s.studied[0, 0] for name, s in subjects.items()} == {
        "ann": 0.1,
        "ann (2)": 0.2,
        "cy": 0.3,
        "di": 0.4,
    }
    assert any("the name ann was taken" in note for note in notes)
    assert any("sheet notes" in note for note in notes)


@pytest.mark.slow
@given(
    name=st.sampled_from(["001", "=1+1", "NA", 'a,"b"', "-3", "名前", "@x;y"]),
    dots=st.lists(st.tuples(st.floats(-0.7, 0.7), st.floats(-0.7, 0.7)), min_size=1, max_size=9),
)
def test_what_is_written_reads_back_exactly(name, dots):
    text = subjects_as_csv([dots_only(name, np.array(dots))])
    assert (
        not pd.read_csv(io.StringIO(text), dtype=str, na_filter=False)
        .subject[0]
        .startswith(tuple("=+-@"))
    )
    assert read_files([File("a.csv", text.encode())]).members()[name].studied.tolist() == [
        *map(list, dots)
    ]


def test_the_template_loads(write):
    assert len(cm.load(write(TEMPLATE))["example"].studied) == 4


def test_sample_data_is_what_the_generator_makes(simulated):
    for made in sample_subjects():
        kept = simulated[made.name]
        assert kept.origin == "simulated"
        assert (len(kept.studied), kept.blocks.max(), len(kept.predictions.after)) == (200, 25, 85)
        assert kept.studied == pytest.approx(made.studied, abs=2e-4)
        assert kept.recalled == pytest.approx(made.recalled, abs=2e-4)
        assert 0.06 < np.median(np.abs(kept.recalled - kept.studied)) / 0.6745 < 0.1


def test_the_authors_files(real):
    assert list(real) == list("12345678")
    assert {(s.origin, len(s.studied), len(s.predictions.after)) for s in real.values()} == {
        ("real", 200, 85)
    }


def test_psychopy_files(reference):
    path = reference / "user_files" / "psychopy_object_location.csv"
    columns = suggest_columns(read_tables(File(path.name, path.read_bytes()))[0])
    subjects, notes = read_paths(path, Layout(columns))
    rows = pd.read_csv(path).dropna(subset="StudyOrder").sort_values("StudyOrder")
    assert subjects["001"].studied == pytest.approx(
        rows[["Correct_Image_x", "Correct_Image_y"]].to_numpy()
    )
    assert subjects["001"].recalled == pytest.approx(
        rows[["User_Image_x", "User_Image_y"]].to_numpy()
    )
    assert "left out 25 rows" in notes[0]

    path = reference / "user_files" / "psychopy_list_cells.csv"
    (subject,) = read_paths(path, Layout({"x": "mouse.x", "y": "mouse.y"}))[0].values()
    assert subject.studied[-1] == pytest.approx([-0.39666666666666667, 0.01])
