"""Sharing the machine. These wait on events and count steps; timings are in benchmarks/."""

import itertools
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import contextmem as cm
from contextmem import coin
from contextmem.core import shared_results, turns
from contextmem.core.cores import CORES, usable_cores
from contextmem.core.parallel import in_stages, run_all
from contextmem.core.shared_results import SharedResults
from contextmem.core.statistics import bootstrap_correlation
from contextmem.core.turns import Cancelled, Task, checkpoint, working_on
from contextmem.spatial.paper.replication import prediction_distances
from tests.conftest import ROOT

PATIENCE = 60
calls = []
signals = {}


@pytest.fixture(autouse=True)
def fresh():
    calls.clear()
    signals.update({name: threading.Event() for name in ("go", "stopped")})
    yield
    signals["go"].set()


def until_told(name):
    calls.append(name)
    try:
        while not signals["go"].wait(0.001):
            checkpoint()
    except Cancelled:
        signals["stopped"].set()
        raise
    return name


def filler(name):
    calls.append(name)
    return bytes(1000)


def leave(share):
    raise InterruptedError


def test_visitors_who_ask_together_share_one_computation():
    results = SharedResults()
    waiting = set()

    def arrived(share):
        waiting.add(threading.get_ident())
        if len(waiting) == 30:
            signals["go"].set()

    with ThreadPoolExecutor(30) as visitors:
        answers = visitors.map(lambda _: results.get(partial(until_told, "a"), arrived), range(30))
        assert list(answers) == ["a"] * 30
    assert calls == ["a"]


@pytest.mark.slow
def test_work_stops_only_when_its_last_visitor_leaves():
    results = SharedResults()
    job = partial(until_told, "a")
    has_arrived = threading.Event()
    may_leave = threading.Event()

    def stay(share):
        has_arrived.set()
        if may_leave.is_set():
            leave(share)

    with ThreadPoolExecutor(1) as visitors:
        visitors.submit(results.get, job, stay)
        assert has_arrived.wait(PATIENCE)
        with pytest.raises(InterruptedError):
            results.get(job, leave)
        assert not signals["stopped"].wait(2 * shared_results.GRACE_SECONDS)
        may_leave.set()
    assert signals["stopped"].wait(PATIENCE)
    signals["go"].set()
    assert results.get(job) == "a"


def test_slider_results_never_push_out_a_costly_one(monkeypatch):
    monkeypatch.setattr(shared_results, "COSTLY_SECONDS", -1)
    results = SharedResults(shelf_bytes=10_000)
    for name in ("costly", *range(50), "costly", 0):
        results.get(partial(filler, name), cheap=name != "costly")
    assert (calls.count("costly"), calls.count(0)) == (1, 2)


def test_a_failure_reaches_the_visitor_and_is_not_kept():
    results = SharedResults()
    for _ in range(2):
        with pytest.raises(cm.InputError, match="alpha"):
            results.get(partial(cm.run_filter, [[0, 0]], alpha=-1))


def test_long_work_takes_turns_and_brief_work_never_waits():
    running = set()
    most_at_once = 0
    steps = [0] * (CORES + 3)

    def long_work(number):
        nonlocal most_at_once
        with working_on(Task(started=-np.inf)):
            while min(steps) < 50:  # It never ends unless everyone gets turns.
                checkpoint()
                running.add(number)
                most_at_once = max(most_at_once, len(running))
                time.sleep(0.001)
                steps[number] += 1
                running.remove(number)

    with ThreadPoolExecutor(len(steps)) as visitors:
        list(visitors.map(long_work, range(len(steps)), timeout=PATIENCE))
    assert most_at_once == CORES


def test_only_one_large_job_a_core_runs_at_once():
    running = []
    counts = []

    def job():
        running.append(1)
        time.sleep(0.005)
        counts.append(len(running))
        running.pop()

    with ThreadPoolExecutor(5) as visitors:
        list(visitors.map(lambda _: run_all([job] * 6, large=True), range(5)))
    assert (len(counts), max(counts)) == (30, CORES)


def test_one_jobs_error_stops_the_others():
    def fail():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_all([fail, *[partial(until_told, "a")] * 100])
    assert len(calls) < CORES


def test_progress_runs_once_from_0_to_1_over_stages():
    shares = []
    with working_on(Task(report=shares.append)):
        assert in_stages([partial(run_all, [int]), partial(run_all, [str])]) == [[0], [""]]
    assert shares == [0.5, 1]


LONG_WORK = {
    "a filter run": lambda subject: cm.run_filter(subject.studied, n_particles=20_000),
    "a COIN run": lambda _: coin.simulate(np.ones(5000), n_runs=1),
    "a file": lambda _: cm.load(ROOT / "sample_data" / "simulated-1.csv"),
    "predictions": lambda subject: prediction_distances(subject, 0, 10),
    "a bootstrap": lambda _: bootstrap_correlation(*np.random.default_rng(0).random((2, 20_000))),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_long_work_can_be_stopped_part_way(simulated, work):
    asked = itertools.count()
    with pytest.raises(Cancelled), working_on(Task(lambda: next(asked) < 4)):
        LONG_WORK[work](simulated["simulated-1"])


def test_results_do_not_depend_on_where_the_pieces_fall(simulated, monkeypatch):
    dots = simulated["simulated-1"].studied

    def results():
        runs = [cm.run_filter(dots, 1, 0.5, 900, method=m) for m in ("chen-liu", "fearnhead")]
        motor = coin.simulate(np.repeat([0, 1, np.nan], 60), n_runs=1).motor_output
        return [*(run.recall() for run in runs), motor]

    usual = results()
    monkeypatch.setattr(turns, "TURN_SECONDS", 1e-9)
    np.testing.assert_equal(results(), usual)


def test_cores_are_counted_as_the_process_may_use_them(write, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3}, raising=False)
    assert usable_cores(write("max 100000")) == 4
    assert usable_cores(write("150000 100000")) == 2
