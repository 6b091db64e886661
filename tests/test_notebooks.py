"""What a notebook needs: DataFrames in and out, short reprs, and the example."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import contextmem as cm
from contextmem import InputError, coin
from contextmem.cli import main
from tests.conftest import ROOT

SAMPLE = ROOT / "sample_data" / "simulated-4.csv"


@pytest.mark.slow
def test_the_example_runs_and_holds_no_output():
    notebook = nbformat.read(ROOT / "examples" / "from_a_dataframe.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any("application/vnd.plotly.v1+json" in each for each in shown)
    assert shown[-1]["text/html"].startswith("<iframe")


@pytest.mark.parametrize(
    "reshape",
    [
        lambda table: table,
        lambda table: table.set_index(["subject", "trial"]),
        lambda table: table.set_index("subject", drop=False).convert_dtypes(),
        lambda table: table.sample(frac=1, random_state=0).astype({"subject": "category"}),
    ],
)
def test_a_dataframe_loads_as_its_file_does(reshape):
    (ours,) = cm.load(reshape(pd.read_csv(SAMPLE))).values()
    (theirs,) = cm.load(SAMPLE).values()
    assert ours.name == theirs.name
    for part in ("studied", "recalled", "blocks", "predictions"):
        np.testing.assert_equal(getattr(ours, part), getattr(theirs, part))


def test_a_dataframe_gets_a_files_roles_and_checks():
    pixels = pd.DataFrame({"px": [100, 300, 500], "py": [300, 100, 300]})
    with pytest.raises(InputError, match=r"DataFrame.*columns={'x': 'COLUMN', 'y'"):
        cm.load(pixels)
    (subject,) = cm.load(
        pixels, columns={"x": "px", "y": "py"}, centre=(300, 300), radius=400
    ).values()
    assert subject.studied.tolist() == [[-0.5, 0], [0, -0.5], [0.5, 0]]
    for misread in (pd.read_csv(SAMPLE), pd.DataFrame({"y": [0.1], "x": [0.2]})):
        with pytest.raises(InputError, match=r"contextmem\.load"):
            cm.run_filter(misread)
    with pytest.raises(InputError, match="no table"):
        cm.load(pd.DataFrame())
    reaches = pd.DataFrame({"rotation": [0, 30, 30, np.nan], "hand_angle": [0, -6, -15, -12]})
    (person,) = coin.load(reaches).values()
    assert person.adaptation == pytest.approx([0, 0.2, 0.5, 0.4])


def test_a_runs_frame_is_the_commands_table(simulated, tmp_path):
    main(["run", str(SAMPLE), "--alpha", "1", "--sigma-x", "0.2", "-o", str(tmp_path / "r.csv")])
    frame = cm.run_filter(simulated["simulated-4"], alpha=1).to_frame(sigma_x=0.2)
    pd.testing.assert_frame_equal(frame, pd.read_csv(tmp_path / "r.csv"), check_dtype=False)
    assert cm.run_filter([[0.1, 0.2]]).to_frame()["cosine"].isna().all()


def test_coins_frame_is_its_mean_over_runs():
    result = coin.simulate([0, 1, 1, np.nan], n_runs=3)
    frame = result.to_frame()
    assert list(frame["motor_output"]) == list(result.motor_output.mean(axis=0))
    assert frame.filter(like="predicted_").sum(axis=1).to_numpy() == pytest.approx(1)


def test_reprs_are_short_and_say_what_matters(simulated):
    subject = simulated["simulated-4"]
    for thing, words in (
        (subject, "200 trials"),
        (subject.predictions, "85"),
        (cm.run_filter(subject, rho=0.5), "rho=0.5"),
        (coin.Parameters(rho=0.5), "Parameters(rho=0.5)"),
        (coin.simulate([0, 1], n_runs=2), "2 runs"),
    ):
        assert words in repr(thing)
        assert len(repr(thing)) < 120
