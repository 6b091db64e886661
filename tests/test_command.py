import errno
import io
import os
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest

import contextmem as cm
from contextmem.cli import main
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.ui.exports import python_lines
from tests.conftest import ROOT

SAMPLE = ROOT / "sample_data" / "simulated-2.csv"


@pytest.fixture
def command(capsys):
    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return run


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_run_prints_what_the_library_gives(command, simulated):
    rows = table(command("run", SAMPLE, "--alpha", 1, "--sigma-x", 0.3, "--seed", 5))
    run = cm.run_filter(simulated["simulated-2"].studied, alpha=1, seed=5)
    assert rows[["x_model", "y_model"]].to_numpy() == pytest.approx(run.recall(0.3), abs=1e-15)
    assert list(rows.loc[0, ["alpha", "seed", "version"]]) == [1, 5, cm.__version__]


def test_run_takes_reading_options_and_keeps_names_as_text(command, write):
    path = write("who,a,b\n=cmd(),500,200\n")
    options = "--columns", "subject=who,x=a,y=b", "--centre", 400, 300, "--radius", 200, "--y-down"
    rows = table(command("run", path, *options))
    assert list(rows.loc[0, ["subject", "x", "y"]]) == ["'=cmd()", 0.5, 0.5]


def test_a_second_columns_option_adds_to_the_first(command, write):
    path = write("who,across,up\nann,0.1,0.2\nann,0.3,0.1\n")
    together = command("run", path, "--columns", "subject=who,x=across,y=up")
    assert (
        command("run", path, "--columns", "subject=who", "--columns", "x=across,y=up") == together
    )
    assert "ann" in str(together)


def test_sweep_writes_the_librarys_table(command, simulated, tmp_path):
    command(
        "sweep", "--alpha", "0.1,1", "--rho", 0.5, 0.9, "--repetitions", 1, "-o", tmp_path / "s"
    )
    expected = cm.sweep(simulated, [0.1, 1], [0.5, 0.9], repetitions=1)
    pd.testing.assert_frame_equal(table((tmp_path / "s").read_text()), expected)


def test_reproduce_prints_claims_and_escapes_names(command, write, tmp_path):
    path = write(SAMPLE.read_text().replace("simulated-2", "<img src=x>"))
    printed = command("reproduce", path, "--html", tmp_path / "report.html")
    assert "no replication" in printed
    assert "0.31 (0.25 to 0.38)" in printed
    assert "<img src=x>" not in (tmp_path / "report.html").read_text()


def test_coin_writes_a_row_for_each_trial(command):
    rows = table(command("coin", "evoked_recovery", "--runs", 4))
    assert rows.groupby("condition").size().to_dict() == {"Evoked": 340, "Spontaneous": 340}
    assert rows["motor_output"][194] == pytest.approx(0.73, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere.csv"], "cannot read nowhere.csv"),
        (["run", SAMPLE, "--subject", "9"], "no subject '9'"),
        (["run", SAMPLE, "--rho", "1"], "rho must be"),
        (["run", SAMPLE, "-o", "no/such/folder"], "No such file"),
        (["coin", "nothing"], "spontaneous-recovery"),
        (["--data", "nowhere"], "cannot read nowhere"),
        (["--port", "99999"], "cannot listen"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, message):
    with pytest.raises(SystemExit, match=message) as exit:
        command(*arguments)
    assert "\n" not in exit.value.code


def test_output_never_overwrites_the_data_however_that_was_named(command, write, monkeypatch):
    path = write("x,y\n0,0\n")
    monkeypatch.setenv("CONTEXTMEM_DATA", str(path))
    for arguments in (["run", path], ["run", path.parent], ["sweep"]):
        with pytest.raises(SystemExit, match="is the data being read"):
            command(*arguments, "-o", path)
    assert path.read_text() == "x,y\n0,0\n"


def test_output_is_refused_in_the_folder_being_read(command, write, tmp_path):
    write("x,y\n0,0\n")
    with pytest.raises(SystemExit, match="come back as more subjects"):
        command("run", tmp_path, "-o", tmp_path / "results.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
    command("run", tmp_path / "data.csv", "-o", tmp_path / "results.csv")
    assert len(pd.read_csv(tmp_path / "results.csv")) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["sweep", "--rho", 2, "-o"],
        ["coin", "savings", "--runs", 0, "-o"],
        ["reproduce", "--seed", -1, "--html"],
    ],
)
def test_the_destination_is_checked_before_any_computing(command, arguments):
    with pytest.raises(SystemExit, match="cannot write"):
        command(*arguments, "no/such/folder.csv")


def test_a_full_disk_leaves_the_old_file_whole(command, write, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = write("precious")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match="No space left"):
        command("run", SAMPLE, "-o", old)
    assert (old.read_text(), list(tmp_path.iterdir())) == ("precious", [old])


def test_a_closed_standard_output_is_one_line(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(SystemExit, match="standard output is closed"):
        command("run", SAMPLE)


def test_a_bug_is_logged_and_not_blamed_on_the_user(command, monkeypatch, caplog):
    monkeypatch.setattr(cm.Run, "recall", lambda *_: int("a bug"))
    with pytest.raises(SystemExit, match="not your mistake"):
        command("run", SAMPLE)
    assert "Traceback" in caplog.text
    assert "a bug" in caplog.text


@pytest.mark.slow
def test_ctrl_c_stops_a_sweep_that_would_take_hours():
    process = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "contextmem",
            "sweep",
            "--particles=10000",
            "--repetitions=100000",
            "--sigma-x=1",
            SAMPLE,
        ],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and sum(psutil.Process(process.pid).cpu_times()[:2]) < 3:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()


def test_a_port_in_use_is_one_line(command):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="in use"):
        command("--port", taken.getsockname()[1])


def test_the_python_lines_reproduce_the_screen(simulated, tmp_path, monkeypatch):
    subject = simulated["simulated-4"]
    settings = Settings(3.0, 0.5, 0.2, 30, 9, "fearnhead", 4)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trials.csv").write_text(subjects_as_csv([subject]))
    exec(python_lines(subject, settings, "trials.csv", 120), names := {})
    run = cm.Run(subject, settings)
    assert np.array_equal(names["similarity"], run.similarity(120))
    assert np.array_equal(names["recalled"], run.recall(0.2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import contextmem.cli", "numpy pandas numba streamlit"),
        ("from contextmem import *", "streamlit plotly"),
        (
            "import app, contextmem.spatial.ui.player, contextmem.spatial.ui.presets",
            "contextmem.coin",
        ),
    ],
)
def test_imports_load_only_what_they_need(code, absent):
    check = f"{code}; import sys; print(*set({absent!r}.split()) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip() == ""
