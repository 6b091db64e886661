"""Results that visitors share: each is computed once, however many ask for it at the same time.

A result is keyed by the content of its job, so a visitor can only reach results for data that they
already hold. Everyone gets the same object, so nobody may change it.
"""

import hashlib
import io
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from contextmem.core.turns import Cancelled, Task, end_turn, pass_on, working_on

Result = TypeVar("Result")

SHELF_BYTES = 96 * 2**20
COSTLY_SECONDS = 1.0
# A page that reruns lets go of its work and asks again at once, and should not lose it.
GRACE_SECONDS = 0.2


class _Kept(NamedTuple):
    result: Any
    size: int


class _Computation:
    def __init__(self) -> None:
        self.future: Future[Any] = Future()
        self.waiters = 0
        self.last_left = time.monotonic()
        self.share = 0.0

    def is_wanted(self) -> bool:
        return self.waiters > 0 or time.monotonic() < self.last_left + GRACE_SECONDS

    def report(self, share: float) -> None:
        self.share = share


class SharedResults:
    def __init__(self, shelf_bytes: int = SHELF_BYTES) -> None:
        self._lock = threading.Lock()
        self._running: dict[bytes, _Computation] = {}
        # Two shelves, so that a stream of slider results never pushes out a costly one.
        self._cheap: LRUCache[bytes, _Kept] = LRUCache(shelf_bytes, lambda kept: kept.size)
        self._costly: LRUCache[bytes, _Kept] = LRUCache(shelf_bytes, lambda kept: kept.size)

    def get(
        self,
        job: Callable[[], Result],
        while_waiting: Callable[[float], None] = lambda share: None,
        cheap: bool = False,
    ) -> Result:
        """The result of `job`, a `partial`. `while_waiting` may raise, to give up on it.

        A `cheap` result counts as that even when a busy machine makes it slow. A job that returns
        nothing is run for its effect, and so is run again when it is next asked for.
        """
        key = _key_of(job)
        while True:
            with self._lock:
                if kept := self._cheap.get(key) or self._costly.get(key):
                    return kept.result
                if key not in self._running:
                    self._running[key] = _Computation()
                    work = key, job, self._running[key], cheap
                    threading.Thread(target=self._compute, args=work, daemon=True).start()
                computation = self._running[key]
                computation.waiters += 1
            try:
                end_turn()
                while not wait([computation.future], timeout=0.05).done:
                    while_waiting(computation.share)
                    pass_on(computation.share)
            finally:
                with self._lock:
                    computation.last_left = time.monotonic()
                    computation.waiters -= 1
            # If it was dropped just as this visitor arrived, start it again.
            if not isinstance(computation.future.exception(), Cancelled):
                return computation.future.result()

    def _compute(
        self, key: bytes, job: Callable[[], Any], computation: _Computation, cheap: bool
    ) -> None:
        task = Task(computation.is_wanted, computation.report)
        try:
            with working_on(task):
                result = job()
            kept = _Kept(result, _size_of(result))
        except BaseException as error:
            with self._lock:
                del self._running[key]
            computation.future.set_exception(error)
            return
        costly = not cheap and time.monotonic() - task.started > COSTLY_SECONDS
        shelf = self._costly if costly else self._cheap
        with self._lock:
            if result is not None and kept.size < shelf.maxsize / 4:
                shelf[key] = kept
            del self._running[key]
        computation.future.set_result(result)


def _key_of(job: object) -> bytes:
    written = io.BytesIO()
    pickler = pickle.Pickler(written)
    pickler.fast = True  # Or the bytes would depend on which equal values are the same object.
    pickler.dump(job)
    return hashlib.sha256(written.getbuffer()).digest()


def _size_of(result: object) -> int:
    arrays: list[pickle.PickleBuffer] = []  # Measured where they lie, without being copied.
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    return len(rest) + sum(memoryview(array).nbytes for array in arrays)


shared_results = SharedResults()
