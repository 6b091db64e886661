"""The socket that supplies the player during a drag, which is too fast for a rerun of the page.

A message is JSON: the `drawing` that it is for, each scene's ticket, and all the `questions` that
the player still has, the most pressing first. It replaces the message before. A question has:

- `id`, and `scene`, which picks its ticket;
- `settings`, and the `frame` on screen, or null for every frame;
- `stop`, the name of the moving setting, unless it asks for exactly what a page would show;
- `nearby`, the slider's positions from the stop before to the stop after;
- `onlyChange`, if the player already holds a scene that differs in that one setting;
- `isAhead`, if the finger is not there yet.

A reply is the id in four bytes, and then a packed `part` of a scene or an `error`.
"""

import asyncio
import json
import logging
import operator
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from starlette.status import WS_1008_POLICY_VIOLATION, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from contextmem.core.cores import CORES
from contextmem.core.errors import APOLOGY, InputError
from contextmem.core.shared_results import shared_results
from contextmem.core.turns import Cancelled, Task, working_on
from contextmem.ui.addresses import is_from_this_app
from contextmem.ui.libraries import import_the_libraries

MAX_MESSAGE_BYTES = 2**20
MAX_QUESTIONS = 32
BUSY_SECONDS = 0.02

_workers = ThreadPoolExecutor(64, "live")


class _Question(NamedTuple):
    job: Callable[[], bytes]
    is_stop: bool = False
    is_ahead: bool = False


async def serve(socket: WebSocket, drawings: Mapping[str, str]) -> None:
    """`drawings` names the module whose `answer(question)` serves each drawing."""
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

    stops_in_hand: ClassVar[int] = 0  # Everyone's. Work ahead of a finger waits while it is high.

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._questions: dict[int, _Question] = {}
        self._answered: set[int] = set()  # A message may have crossed with their replies.
        self._has_news = asyncio.Event()

    def replace(self, questions: dict[int, _Question]) -> None:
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
        while True:
            self._has_news.clear()
            number = next((each for each in self._questions if each not in self._answered), None)
            if number is None:
                await self._has_news.wait()
            elif self._questions[number].is_ahead and _Line.stops_in_hand >= CORES:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_news.wait(), BUSY_SECONDS)
            else:
                return number

    async def _work_on(self, number: int) -> bytes | None:
        job, is_stop, _ = self._questions[number]
        task = Task(lambda: number in self._questions)
        _Line.stops_in_hand += is_stop
        try:
            return await asyncio.get_running_loop().run_in_executor(_workers, _reply, job, task)
        finally:
            _Line.stops_in_hand -= is_stop


def _parse(text: str, drawings: Mapping[str, str]) -> dict[int, _Question]:
    """A message that cannot be read gets one error, under the id 0."""
    with suppress(ValueError, RecursionError, TypeError, LookupError, AttributeError):
        message = json.loads(text)
        module = drawings[message["drawing"]]
        questions = {}
        for asked in message["questions"][:MAX_QUESTIONS]:
            number = operator.index(asked.pop("id")) % 2**32
            is_ahead = bool(asked.pop("isAhead", False))
            ticket = message["tickets"][asked.pop("scene")]
            # What is left is the same for every visitor who wants this picture.
            job = partial(_packed_answer, module, ticket, json.dumps(asked, sort_keys=True))
            shared = partial(shared_results.get, job, cheap=True)
            questions[number] = _Question(shared, "stop" in asked, is_ahead)
        return questions
    return {0: _Question(_refuse)}


def _refuse() -> bytes:
    raise InputError("a message must be JSON, with a drawing, tickets and questions")


def _packed_answer(module: str, ticket: Any, question: str) -> bytes:
    return _pack(part=import_module(module).answer(json.loads(question) | {"ticket": ticket}))


def _reply(job: Callable[[], bytes], task: Task) -> bytes | None:
    import_the_libraries()
    try:
        with working_on(task):
            return job()
    except Cancelled:
        return None
    except InputError as error:
        return _pack(error=str(error))
    except Exception:
        logging.getLogger("contextmem").exception("A live request failed")
        return _pack(error=APOLOGY)


def _pack(**content: Any) -> bytes:
    from contextmem.plotting.packing import pack  # NumPy must not delay the server's start.

    return pack(**content)
