"""Running many seeded jobs on all cores, with the same result for any number of workers."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")
Progress = Callable[[float], None]
CORES = os.cpu_count() or 1

_supervisor: ContextVar[tuple[Progress | None, Executor | None]] = ContextVar(
    "supervisor", default=(None, None)
)


@contextmanager
def supervised(progress: Progress, executor: Executor | None = None) -> Iterator[None]:
    """Inside this block `run_all` reports its share done to `progress`, which may raise to stop."""
    token = _supervisor.set((progress, executor))
    try:
        yield
    finally:
        _supervisor.reset(token)


def run_all(jobs: Sequence[Callable[[], Result]], executor: Executor | None = None) -> list[Result]:
    """Every job's result, in order."""
    progress, shared = _supervisor.get()
    # A short queue lets visitors who share an executor take turns. A caller's own gets everything.
    queue_length = len(jobs) if executor else 2 * CORES
    results: list[Result] = []
    queued: deque[Future[Result]] = deque()
    with ExitStack() as stack:
        pool = executor or shared or stack.enter_context(ThreadPoolExecutor(CORES))
        stack.callback(lambda: [future.cancel() for future in queued])
        while len(results) < len(jobs):
            for job in jobs[len(results) + len(queued) : len(results) + queue_length]:
                queued.append(pool.submit(job))
            while progress and not _finishes_soon(queued[0]):
                progress(len(results) / len(jobs))
            results.append(queued.popleft().result())
            if progress:
                progress(len(results) / len(jobs))
    return results


def _finishes_soon(future: Future[Result]) -> bool:
    try:
        future.exception(timeout=0.1)
    except TimeoutError:
        return False
    return True


def in_turn(stages: Sequence[Callable[[], Result]]) -> list[Result]:
    """Run stages that each call `run_all`, one after another, as one stretch of progress."""
    (progress, shared) = _supervisor.get()
    results = list[Result]()

    def overall(share: float) -> None:
        if progress:
            progress((len(results) + share) / len(stages))

    with supervised(overall, shared):
        for stage in stages:
            results.append(stage())
    return results
