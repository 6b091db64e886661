"""The live socket, on a server of the test's own."""

import json
import threading
import time

import pytest
import uvicorn
from starlette.applications import Starlette
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from app import LIVE_DRAWINGS
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.player import frames, scenes
from contextmem.ui.routes import routes
from tests.unpacking import unpack


@pytest.fixture(scope="module")
def host():
    app = Starlette(routes=routes("explore", LIVE_DRAWINGS, {}))
    server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", 0, log_level="error"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    yield f"127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture
def socket(host):
    with connect(f"ws://{host}/live", origin=f"http://{host}", proxy=None) as socket:
        yield socket


@pytest.fixture(scope="module")
def message(simulated):
    scene = unpack(scenes.movie("single", scenes.Scene(simulated["simulated-1"], Settings())))[
        "scenes"
    ][0]

    def message(*numbers, changes=None, data=scene["data"], **fields):
        settings = scene["asked"] | {"rho": 0.5} | (changes or {})
        question = {"scene": 0, "settings": settings, "frame": 9} | fields
        questions = [question | {"id": number} for number in numbers or [1]]
        return json.dumps({"drawing": "dots", "data": [data], "questions": questions})

    return message


def reply(socket):
    packed = socket.recv(120)
    return unpack(packed[4:]) | {"id": int.from_bytes(packed[:4], "little")}


def ask(socket, text):
    socket.send(text)
    return reply(socket)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"changes": {"rho": 1}}, "rho must be a number from 0 to below 1"),
        ({"changes": {"alpha": 10**400}}, "alpha must be"),
        ({"changes": {"sigma_x": float("nan")}}, "sigma_x must be"),
        ({"changes": {"n_particles": 10**6}}, "n_particles must be"),
        ({"changes": {"n_runs": 33}}, "n_runs must be"),
        ({"changes": {"method": []}}, "method must be"),
        ({"changes": {"colour": 1}}, "settings"),
        ({"settings": 3}, "settings"),
        ({"frame": 200}, "frame must be"),
        ({"stop": "rho", "nearby": [0.5, 1]}, "rho must be"),
        ({"stop": "rho", "nearby": [n / 100 for n in range(99)]}, "nearby"),
        ({"stop": "alpha", "nearby": "all"}, "nearby"),
        ({"data": "disc:AAAA"}, "damaged"),
        ({"data": "cube:"}, "damaged"),
        ({"changes": {"context_size": 0}}, "context_size must be"),
        ({"data": "disc:"}, "dots must"),
    ],
)
def test_a_bad_request_is_named_and_the_socket_lives_on(socket, message, fields, cause):
    assert cause in ask(socket, message(**fields))["error"]
    assert ask(socket, message(2))["result"]["words"]["rho"] == "ρ 0.5"


def test_every_question_is_answered_once_without_being_asked_again(socket, message):
    assert ask(socket, message(1, 2, 3))["id"] == 1
    socket.send(message(1, 2, 3, 4))  # As if it had crossed with the first reply.
    assert [reply(socket)["id"] for _ in range(3)] == [2, 3, 4]


def test_visitors_share_a_stop(host, socket, message, monkeypatch):
    stop = message(stop="alpha", nearby=[1], changes={"alpha": 1, "seed": 77})
    first = ask(socket, stop)["result"]
    monkeypatch.setattr(frames, "filter_once", None)
    with connect(f"ws://{host}/live", proxy=None) as other:
        assert list(ask(other, stop)["result"]["contexts"]) == list(first["contexts"])


@pytest.mark.parametrize(
    "garbage",
    ["", "{", "[" * 10**5, "null", b"\0\xff", '{"id":1,"drawing":"os","questions":[]}'],
    ids=len,
)
def test_garbage_is_survived(socket, message, garbage):
    assert "must be JSON" in ask(socket, garbage)["error"]
    assert ask(socket, message(7))["id"] == 7


def test_an_oversized_message_closes_the_socket(socket):
    with pytest.raises(ConnectionClosed, match="1009"):
        ask(socket, " " * 2**21)


@pytest.mark.parametrize(
    "origin", ["http://example.invalid", "http://127.0.0.1:1", "null", "http://["]
)
def test_another_origin_is_refused(host, origin):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{host}/live", origin=origin, proxy=None)


def test_a_flood_is_answered_by_its_newest_message(socket, message):
    for number in range(1, 51):
        socket.send(message(number, changes={"n_particles": 10_000 - number}))
    answered = [reply(socket)["id"]]
    while answered[-1] != 50:
        answered.append(reply(socket)["id"])
    assert len(answered) < 10
