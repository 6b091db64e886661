"""Long work stops often, to see whether it is still wanted and to let other work have a turn.

Brief work never waits. Work that has gone on for a while queues for one of the cores, and goes to
the back of the queue after every few hundredths of a second.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from contextmem.core.cores import CORES

BRIEF_SECONDS = 0.25
TURN_SECONDS = 0.02


class Cancelled(BaseException):
    """Nobody wants this work any more. Like KeyboardInterrupt, it passes `except Exception`."""


@dataclass(frozen=True)
class Task:
    """One piece of work that somebody asked for, however many threads share it."""

    is_wanted: Callable[[], bool] = lambda: True
    report: Callable[[float], None] = lambda share: None
    started: float = field(default_factory=time.monotonic)
    cores: int = CORES  # The most that it may use.


class Places:
    """A semaphore that serves in order of arrival, which threading.Semaphore does not."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._line: deque[int] = deque()
        self._moved = threading.Condition()

    def take(self, task: Task) -> None:
        me = threading.get_ident()
        with self._moved:
            self._line.append(me)
            while self._line.index(me) >= self._count:
                if not task.is_wanted():
                    raise Cancelled
                self._moved.wait(0.1)

    def leave(self) -> None:
        with self._moved:
            if threading.get_ident() in self._line:
                self._line.remove(threading.get_ident())
                self._moved.notify_all()


_cores = Places(CORES)
_room_for_large_jobs = Places(CORES)
current_task: ContextVar[Task | None] = ContextVar("task", default=None)
_turn_ends: ContextVar[float] = ContextVar("turn_ends", default=0.0)


@contextmanager
def working_on(task: Task) -> Iterator[None]:
    token = current_task.set(task)
    try:
        yield
    finally:
        current_task.reset(token)
        end_turn()


def checkpoint() -> None:
    """Call between small pieces of any long work. It may wait, or raise Cancelled."""
    task = current_task.get()
    if task is None:
        return
    if not task.is_wanted():
        raise Cancelled
    if time.monotonic() > max(task.started + BRIEF_SECONDS, _turn_ends.get()):
        _cores.leave()
        _cores.take(task)
        _turn_ends.set(time.monotonic() + TURN_SECONDS)


def pass_on(share: float) -> None:
    """Call while waiting for other work, to make its progress this task's. May raise Cancelled."""
    if task := current_task.get():
        task.report(share)
        if not task.is_wanted():
            raise Cancelled


def end_turn() -> None:
    """Give up the core before waiting for something else."""
    _cores.leave()
    _turn_ends.set(0.0)


@contextmanager
def large_job() -> Iterator[None]:
    """Only one job a core may hold much memory at a time, however many are asked for."""
    end_turn()
    try:
        _room_for_large_jobs.take(current_task.get() or Task())
        yield
    finally:
        _room_for_large_jobs.leave()


def in_pieces(count: int, first_size: int) -> Iterator[tuple[int, int]]:
    """Ranges (start, stop) that cover `count` steps, each sized to take about a turn."""
    start = 0
    size = max(first_size, 1)
    while start < count:
        checkpoint()
        began = time.monotonic()
        yield start, min(start + size, count)
        start += size
        slowness = (time.monotonic() - began) / TURN_SECONDS
        size = max(int(size / max(slowness, 0.5)), 1)
