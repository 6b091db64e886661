"""Where a student's browser sends its game. It needs no session, and tells nothing of others."""

import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from contextmem.core.errors import InputError
from contextmem.spatial.playing.class_database import Unavailable
from contextmem.ui.addresses import is_from_this_app
from contextmem.ui.libraries import import_the_libraries

MAX_BYTES = 64 * 2**10


async def take_delivery(request: Request) -> JSONResponse:
    if not is_from_this_app(request):
        return JSONResponse({"refused": "This game was sent from another site."}, 403)
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BYTES:
                return JSONResponse({"refused": f"A game is at most {MAX_BYTES:,} bytes."}, 413)
    except ClientDisconnect:
        return JSONResponse({}, 503)
    return await run_in_threadpool(_receive, request.path_params["code"], body)


def _receive(code: str, body: bytes) -> JSONResponse:
    import_the_libraries()
    from contextmem.spatial.playing import classes  # Too slow to import before the server listens.

    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return JSONResponse({"refused": "A message must be JSON."}, 400)
    try:
        return JSONResponse({"stored": classes.receive(code, message)})
    except Unavailable:
        return JSONResponse({}, 503)
    except InputError as error:
        is_dropped = isinstance(error, classes.Dropped)
        return JSONResponse({"refused": str(error), "isDropped": is_dropped}, 400)
