"""The socket that redraws the player during a drag, which is too fast for a rerun of the page.

A message is JSON: an `id`, the `drawing` that it is for, and a request for each of that drawing's
`scenes`. One is worked on at a time, and a newer one cancels it. Each carries all that it needs.
"""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

from starlette.status import WS_1008_POLICY_VIOLATION, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from contextmem.core.errors import APOLOGY, InputError
from contextmem.core.pace import Pace
from contextmem.core.turns import Cancelled, Task, working_on
from contextmem.ui.addresses import is_from_this_app
from contextmem.ui.libraries import import_the_libraries

MAX_MESSAGE_BYTES = 2**20
MAX_SCENES = 2

_workers = ThreadPoolExecutor(64, "live")


async def serve(socket: WebSocket, drawings: Mapping[str, str]) -> None:
    """`drawings` names the module whose `answer(request, pace)` serves each drawing."""
    if not is_from_this_app(socket):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    newest: asyncio.Queue[str] = asyncio.Queue(1)
    answering = asyncio.create_task(_answer_in_turn(socket, newest, drawings))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            if len(message.get("bytes") or text.encode()) > MAX_MESSAGE_BYTES:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                return
            _replace(newest, text)
    finally:
        _replace(newest, "")  # Any message cancels the work in hand.
        answering.cancel()


def _replace(newest: asyncio.Queue[str], text: str) -> None:
    if newest.full():
        newest.get_nowait()
    newest.put_nowait(text)


async def _answer_in_turn(
    socket: WebSocket, newest: asyncio.Queue[str], drawings: Mapping[str, str]
) -> None:
    pace = Pace()
    loop = asyncio.get_running_loop()
    with suppress(WebSocketDisconnect, RuntimeError):  # It closed while a reply was on its way.
        while True:
            work = await newest.get(), drawings, pace, newest.empty
            if reply := await loop.run_in_executor(_workers, _reply, *work):
                await socket.send_bytes(reply)


def _reply(
    text: str, drawings: Mapping[str, str], pace: Pace, is_wanted: Callable[[], bool]
) -> bytes | None:
    import_the_libraries()
    from contextmem.plotting.packing import pack

    number = None
    try:
        number, module, requests = _parse(text, drawings)
        answer = import_module(module).answer
        with working_on(Task(is_wanted)):
            return pack(id=number, scenes=[each and answer(each, pace) for each in requests])
    except Cancelled:
        return None
    except InputError as error:
        return pack(id=number, error=str(error))
    except Exception:
        logging.getLogger("contextmem").exception("A live request failed")
        return pack(id=number, error=APOLOGY)


def _parse(text: str, drawings: Mapping[str, str]) -> tuple[int, str, list[dict[str, Any] | None]]:
    try:
        match json.loads(text):
            case {"id": int(number), "drawing": str(name), "scenes": list(requests)} if (
                name in drawings
                and len(requests) <= MAX_SCENES
                and all(isinstance(each, dict | None) for each in requests)
            ):
                return number, drawings[name], requests
    except (ValueError, RecursionError):
        pass
    raise InputError("a message must be JSON, with an id, a drawing and its scenes")
