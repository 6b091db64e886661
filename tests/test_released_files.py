import numpy as np
import pandas as pd
import pytest

import contextmem as cm
from contextmem.cli import main
from tests.conftest import RELEASED


@pytest.mark.parametrize("name", ["trials.csv", "results.csv", "0.2.0/results.csv"])
def test_a_released_file_opens_whole(name):
    rows = pd.read_csv(RELEASED / name)
    dots = rows.dropna(subset="x")
    subject = cm.load(RELEASED / name)[rows["subject"][0]]
    assert np.array_equal(subject.studied, dots[["x", "y"]])
    assert np.array_equal(subject.recalled, dots[["x_resp", "y_resp"]])
    assert np.array_equal(subject.blocks, dots["block"])
    assert np.array_equal(subject.predictions.position, rows.drop(dots.index)[["x_resp", "y_resp"]])


@pytest.mark.parametrize(("folder", "runs"), [(RELEASED, "1"), (RELEASED / "0.2.0", "4")])
def test_the_same_command_still_gives_the_released_results(tmp_path, folder, runs):
    settings = ["--alpha", "1", "--rho", "0.8", "--seed", "3", "--runs", runs]
    main(["run", str(RELEASED / "trials.csv"), *settings, "-o", str(tmp_path / "results.csv")])
    released = pd.read_csv(folder / "results.csv").drop(columns="version")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "results.csv")[released.columns], released)
