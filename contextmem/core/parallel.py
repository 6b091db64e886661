"""Running many jobs on all cores, with the same result for any number of workers."""

import itertools
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import replace
from operator import call
from typing import TypeVar

from contextmem.core.turns import Task, checkpoint, current_task, end_turn, large_job, working_on

Result = TypeVar("Result")


def run_all(
    jobs: Sequence[Callable[[], Result]], executor: Executor | None = None, large: bool = False
) -> list[Result]:
    """Every job's result, in order. `large` jobs need much memory, so they wait for room."""
    if executor:
        return list(executor.map(call, jobs))
    task = current_task.get() or Task()
    stopped = threading.Event()
    # A job that calls run_all itself has no progress to report, and only its share of the cores.
    part = Task(
        lambda: task.is_wanted() and not stopped.is_set(),
        started=task.started,
        cores=math.ceil(task.cores / max(len(jobs), 1)),
    )
    numbers = itertools.count()
    results: dict[int, Result] = {}
    errors: list[BaseException] = []

    def work() -> None:
        try:
            with working_on(part):
                while (number := next(numbers)) < len(jobs):
                    with large_job() if large else nullcontext():
                        checkpoint()
                        results[number] = jobs[number]()
                    task.report(len(results) / len(jobs))
        except BaseException as error:
            errors.append(error)
            stopped.set()

    # This thread only waits: Ctrl-C arrives here, and Numba would turn it into another error.
    end_turn()
    with ThreadPoolExecutor(task.cores) as pool:
        try:
            wait([pool.submit(work) for _ in jobs[: task.cores]])
        finally:
            stopped.set()
    if errors:
        raise errors[0]
    return [results[number] for number in range(len(jobs))]


def in_stages(stages: Sequence[Callable[[], Result]]) -> list[Result]:
    """Run stages that each call `run_all`, one after another, as one stretch of progress."""
    task = current_task.get() or Task()
    results: list[Result] = []

    def report(share: float) -> None:
        task.report((len(results) + share) / len(stages))

    with working_on(replace(task, report=report)):
        for stage in stages:
            results.append(stage())
    return results
