"""The socket that supplies the player during a drag, which is too fast for a rerun of the page.

A message is JSON: the `drawing` that it is for, each scene's data, and all the `questions` that
the player still has, the most pressing first. It replaces the message before. A question has:

- `id`, and `scene`, which picks its data;
- `settings`, and the `frame` on screen, or null for every frame;
- `stop`, the name of the moving setting, unless it asks for exactly what a page would show;
- `isQuick`, if the finger is at that stop already, so that some of its runs will do for now;
- `nearby`, the slider's positions from the stop before to the stop after;
- `onlyChange`, if the player already holds a scene that differs in that one setting.

A reply is the id in four bytes, and then a packed `error`, or a `result` with some of the fields of
the scene.
"""

import asyncio
import json
import logging
import operator
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from starlette.status import WS_1008_POLICY_VIOLATION, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from contextmem.core.cores import CORES
from contextmem.core.errors import APOLOGY, InputError
from contextmem.core.shared_results import shared_results
from contextmem.core.turns import Cancelled, Task, current_task, working_on
from contextmem.ui.addresses import is_from_this_app
from contextmem.ui.libraries import import_the_libraries

MAX_MESSAGE_BYTES = 2**20
MAX_QUESTIONS = 32
BUSY_SECONDS = 0.03
# Of a stop's runs, for a quick one.
QUICK_SHARE = 1 / 4
BUSY_SHARE = 1 / 16

_workers = ThreadPoolExecutor(64, "live")


class _Question(NamedTuple):
    module: str
    data: str
    text: str  # The rest, which is the same for every visitor who wants this picture.
    is_stop: bool
    is_quick: bool


async def serve(socket: WebSocket, drawings: Mapping[str, str]) -> None:
    """`drawings` names the module whose `answer(question, share)` serves each drawing."""
    if not is_from_this_app(socket):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    line = _Line(socket)
    answering = asyncio.create_task(line.answer_in_turn())
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            if len(message.get("bytes") or text.encode()) > MAX_MESSAGE_BYTES:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                return
            line.replace(_parse(text, drawings))
    finally:
        line.replace({})
        answering.cancel()


class _Line:
    """One visitor's questions. One is worked on at a time, for as long as it is still asked."""

    # Everyone's, with how many visitors are waiting for each.
    stops_in_hand: ClassVar[Counter[_Question | None]] = Counter()

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._questions: dict[int, _Question | None] = {}
        self._answered: set[int] = set()  # A message may have crossed with their replies.
        self._has_news = asyncio.Event()

    def replace(self, questions: dict[int, _Question | None]) -> None:
        self._questions = questions
        self._answered &= questions.keys() - {0}
        self._has_news.set()

    async def answer_in_turn(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # It closed with a reply on its way.
            while True:
                number = await self._next()
                if reply := await self._work_on(number):
                    self._answered.add(number)
                    await self._socket.send_bytes(number.to_bytes(4, "little") + reply)

    async def _next(self) -> int:
        """A whole stop is never urgent, and so waits for a free core."""
        while True:
            self._has_news.clear()
            waiting = {n: each for n, each in self._questions.items() if n not in self._answered}
            for number, question in waiting.items():
                is_urgent = not question or question.is_quick or not question.is_stop
                if is_urgent or question in _Line.stops_in_hand or len(_Line.stops_in_hand) < CORES:
                    return number
            with suppress(TimeoutError):
                async with asyncio.timeout(BUSY_SECONDS if waiting else None):
                    await self._has_news.wait()

    async def _work_on(self, number: int) -> bytes | None:
        question = self._questions[number]
        task = Task(lambda: number in self._questions)
        is_busy = len(_Line.stops_in_hand) > CORES
        stops = Counter([question] if question and question.is_stop else [])
        _Line.stops_in_hand += stops
        try:
            work = partial(_reply, question, is_busy, task)
            return await asyncio.get_running_loop().run_in_executor(_workers, work)
        finally:
            _Line.stops_in_hand -= stops


def _parse(text: str, drawings: Mapping[str, str]) -> dict[int, _Question | None]:
    """A message that cannot be read gets one error, under the id 0."""
    with suppress(ValueError, RecursionError, TypeError, LookupError, AttributeError):
        message = json.loads(text)
        module = drawings[message["drawing"]]
        questions: dict[int, _Question | None] = {}
        for asked in message["questions"][:MAX_QUESTIONS]:
            number = operator.index(asked.pop("id")) % 2**32
            data = str(message["data"][asked.pop("scene")])
            is_quick = bool(asked.pop("isQuick", False))
            text = json.dumps(asked, sort_keys=True)
            questions[number] = _Question(module, data, text, "stop" in asked, is_quick)
        return questions
    return {0: None}


def _reply(question: _Question | None, is_busy: bool, task: Task) -> bytes | None:
    import_the_libraries()
    try:
        if not question:
            raise InputError("a message must be JSON, with a drawing, data and questions")
        share = (BUSY_SHARE if is_busy else QUICK_SHARE) if question.is_quick else 1
        with working_on(task):
            return shared_results.get(partial(_packed_answer, question, share), cheap=True)
    except Cancelled:
        return None
    except InputError as error:
        return _pack(error=str(error))
    except Exception:
        logging.getLogger("contextmem").exception("A live request failed")
        return _pack(error=APOLOGY)


def _packed_answer(question: _Question, share: float) -> bytes:
    answer = import_module(question.module).answer
    # A visitor's browser is often on this machine, and needs a core to draw with meanwhile.
    cores = max(CORES - 1, 1) if question.is_stop and not question.is_quick else CORES
    with working_on(replace(current_task.get() or Task(), cores=cores)):
        return _pack(result=answer(json.loads(question.text) | {"data": question.data}, share))


def _pack(**content: Any) -> bytes:
    from contextmem.plotting.packing import pack  # NumPy must not delay the server's start.

    return pack(**content)
