"""Where a student's browser sends its game. It needs no session, and tells nothing."""

import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from contextmem.core.errors import InputError
from contextmem.ui.libraries import import_the_libraries
from contextmem.ui.live import is_from_this_app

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
    from contextmem.spatial.data import classes  # Slow to import, so not before the server listens.

    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return JSONResponse({"refused": "A message must be JSON."}, 400)
    try:
        classes.receive(code, message)
    except classes.Unavailable:
        return JSONResponse({}, 503)
    except InputError as error:
        return JSONResponse({"refused": str(error)}, 400)
    return JSONResponse({})
