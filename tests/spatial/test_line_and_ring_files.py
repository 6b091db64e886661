"""Reading and writing experiments on a line and on a ring."""

import json

import numpy as np
import pandas as pd
import pytest

import contextmem as cm
from contextmem.cli import main
from contextmem.spatial.data.saving import as_data, from_data
from contextmem.spatial.data.writing import subjects_as_csv
from tests.conftest import refused

pytestmark = pytest.mark.filterwarnings("ignore:.*(numbered through|responses of c15)")
POSITIONS = {
    "value": "outcome",
    "prediction_after": "estimate",
    "trial": "outcome_idx",
    "episode": "session_idx",
}
COLOURS = {
    "value": "colour",
    "response": "recall",
    "prediction_before": "prediction",
    "group": "condition",
}
ORIENTATIONS = {"subject": "obs", "value": "theta", "response": "resp", "episode": "block"}
FILES = {
    "positions": {"limits": (0, 1), "columns": POSITIONS},
    "colours": {"period": 360, "columns": COLOURS},
    "orientations": {"period": 180, "columns": ORIENTATIONS},
}
SMALL = """trial,value,prediction_before,prediction_after,episode
1,10,50,11,a
2,20,12,21,a
3,30,22,31,b
4,40,32,-999,b
"""


def real_file(reference, name, **changes):
    return cm.load(reference / "line_and_ring" / f"{name}.csv", **FILES[name] | changes)


def assert_same(subject, other):
    assert (subject.name, subject.space) == (other.name, other.space)
    for field in ("studied", "recalled", "blocks", "trials", "episodes"):
        np.testing.assert_array_equal(getattr(subject, field), getattr(other, field))


def test_a_prediction_on_a_values_row_never_reaches_across_an_episode(write):
    (subject,) = cm.load(write(SMALL), limits=(0, 100)).values()
    assert subject.studied == pytest.approx(np.array([[-0.8], [-0.6], [-0.4], [-0.2]]))
    assert list(subject.episodes) == [1, 1, 2, 2]
    after, horizon, position = subject.predictions
    made = sorted(zip(after, subject.space.in_file_units(position[:, 0]), strict=True))
    assert made == [(1, 11), (1, 12), (2, 21), (3, 31), (3, 32)]
    assert set(horizon) == {1}


def test_horizons_and_episodes_are_read_alike_in_every_space(write):
    text = "trial,value,response,horizon\n1,350,5,\n1,,10,5\n2,20,,\n"
    (ring,) = cm.load(write(text), period=360).values()
    assert ring.errors[0] == pytest.approx(15 / 180)
    assert [list(each) for each in ring.predictions[:2]] == [[1], [5]]
    (disc,) = cm.load(write("x,y,episode\n0.1,0.1,1\n0.1,0.1,2\n")).values()
    assert cm.run_filter(disc).similarity().tolist() == [[1, 0], [0, 1]]
    assert list(cm.load(write(subjects_as_csv([disc])))["data"].episodes) == [1, 2]


@pytest.mark.parametrize(
    ("name", "shape"),
    [("positions", (20, 750)), ("colours", (126, 120)), ("orientations", (4, None))],
)
def test_real_files_load_and_their_exports_load_again_the_same(reference, tmp_path, name, shape):
    subjects = real_file(reference, name)
    first = next(iter(subjects.values()))
    assert len(subjects) == shape[0]
    assert first.studied.shape == (shape[1] or len(first.trials), 1)

    (tmp_path / "export.csv").write_text(subjects_as_csv([first]))
    (again,) = cm.load(tmp_path / "export.csv").values()
    stored = from_data(json.loads(json.dumps(as_data(first))), first.name, "")
    for copy in (again, stored):
        assert_same(first, copy)
        np.testing.assert_equal(tuple(copy.predictions), tuple(first.predictions))

    results = cm.run_filter(first).to_frame()
    original = pd.read_csv(reference / "line_and_ring" / f"{name}.csv", sep=None, engine="python")
    values = original[FILES[name]["columns"]["value"]][: len(results)]
    assert list(results["value"]) == list(values % FILES[name].get("period", 2))
    assert_same(first, cm.load(results)[first.name])


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("orientations", {"period": None}, "on a line or a ring"),
        ("colours", {"period": 180}, "more than the period of 180"),
        ("positions", {"limits": (0, 0.5)}, "beyond the limits of 0 and 0.5"),
        ("positions", {"limits": (1, 0)}, "limits must rise"),
        ("positions", {"period": 1}, "not both"),
        ("positions", {"radius": 2}, "for dots in a circle"),
        ("positions", {"columns": {"value": "outcome"}}, "estimate may hold"),
        (
            "positions",
            {"columns": POSITIONS | {"prediction_after": None, "prediction_before": "estimate"}},
            "made after the value",
        ),
        (
            "colours",
            {"columns": COLOURS | {"prediction_before": None, "prediction_after": "prediction"}},
            "made before the value",
        ),
        ("orientations", {"columns": ORIENTATIONS | {"response": "rt"}}, "do not follow"),
    ],
)
def test_a_doubtful_reading_is_refused_with_its_cause(reference, name, changes, cause):
    with refused(cause):
        real_file(reference, name, **changes)


def test_a_ring_that_is_half_empty_is_pointed_out(reference):
    with pytest.warns(UserWarning, match="Is its period really 360"):
        real_file(reference, "orientations", period=360)


def test_spaces_cannot_share_a_group(write):
    line = cm.load(write(SMALL), limits=(0, 100))["data"]
    files = [write(subjects_as_csv([line]), "line.csv"), write("x,y\n0.1,0.2\n", "dots.csv")]
    with refused("cannot share a group"):
        cm.load(files)


def test_the_command_reads_a_line_and_the_paper_declines_it(write, tmp_path):
    reading = [str(write(SMALL)), "--limits", "0", "100"]
    main(["run", *reading, "--context-size", "0.2", "-o", str(tmp_path / "out.csv")])
    results = pd.read_csv(tmp_path / "out.csv")
    assert list(results["value"]) == [10, 20, 30, 40]
    assert 10 < results["value_model"][1] < 20
    assert set(results["context_size"]) == {0.2}
    with pytest.raises(SystemExit, match="about dots in a circle"):
        main(["reproduce", *reading])


def test_predictions_in_their_own_file_join_a_ring_that_is_centred_on_zero(write):
    values = write("subject,trial,value\nann,1,-60\nann,2,80\n", "values.csv")
    asked = write("subject,trial,response,horizon\nann,1,-59,1\n", "asked.csv")
    for files in ([values, asked], [asked, values]):
        (ann,) = cm.load(files, period=180).values()
        assert ann.space.in_file_units(ann.predictions.position).tolist() == [[-59]]


def test_limits_may_be_an_array_and_a_huge_value_is_refused_on_a_ring(write):
    assert cm.load(write(SMALL), limits=np.array([0, 100]))["data"].space.high == 100
    with refused("too far out"):
        cm.load(write("value,response\n10,1e300\n20,21\n"), period=180)


def test_a_prediction_after_a_missing_value_looks_further_ahead(write):
    text = "trial,value,prediction_before\n1,10,50\n2,20,12\n3,,22\n4,40,32\n"
    with pytest.warns(UserWarning, match="no studied position"):
        (subject,) = cm.load(write(text), limits=(0, 100)).values()
    assert [list(each) for each in subject.predictions[:2]] == [[1, 2], [1, 2]]


def test_a_word_for_a_value_beside_a_prediction_is_an_error(write):
    with refused(r"row 3.*is not a number"):
        cm.load(write("value,prediction_after\n10,11\nabout 20,21\n"), limits=(0, 100))
