"""A teacher and several phones."""

import json
from urllib.error import HTTPError
from urllib.parse import urlparse
from urllib.request import Request

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.class_delivery import DIRECT
from contextmem.spatial.data import classes
from tests.browser.test_game import fast, play_step
from tests.browser.test_importing import see
from tests.browser.test_player import download
from tests.driving import PHONE, serve, type_value


def steps_of(phone, code):
    return json.loads(phone.evaluate(f"localStorage['contextmem-game-{code}']"))["steps"]


def play_through(phone, code, seed):
    rng = np.random.default_rng(seed)
    for number, step in enumerate(steps_of(phone, code)):
        if number == 4:
            phone.get_by_role("button", name="Start the real game").click()
        last_click = play_step(phone, step, rng, touch=True)
    return last_click


def test_a_class_plays_through_a_restart(visit, tmp_path):
    with serve() as server:
        teacher = visit(f"{server.url}/play")
        teacher.get_by_role("button", name="Start a class").click()
        expect(teacher.get_by_alt_text("QR code")).to_be_visible()
        see(teacher, "--host 0.0.0.0")
        code = teacher.get_by_role("heading", level=1).inner_text()
        phones = [visit(f"{server.url}/play?class={code}", fast, **PHONE) for _ in range(2)]
        phones.append(visit(f"{server.url}/play", fast, **PHONE))
        phones[2].get_by_placeholder("code").fill(code.lower())
        phones[2].keyboard.press("Enter")
        for phone in phones:
            see(phone, "go to your teacher")
            phone.get_by_role("button", name="Join and play").click()
        see(teacher, "3 playing · 0 done")
        assert steps_of(phones[0], code) == steps_of(phones[2], code)
        play_through(phones[0], code, 0)
        see(phones[0], "Your teacher has your game")
        see(phones[0], "Your place appears when")
    clicks = [play_through(phones[1], code, 1)]
    see(phones[1], "Sending your game")
    expect(phones[1].get_by_role("button", name="Play again")).to_have_count(0)

    with serve(port=urlparse(server.url).port):
        expect(teacher.get_by_text("1 playing · 2 done")).to_be_visible(timeout=90_000)
        assert not teacher.locator(".stPlotlyChart").count()
        phones[0].once("dialog", lambda dialog: dialog.accept())
        phones[0].get_by_role("button", name="Play again").click()
        clicks.append(play_through(phones[0], code, 2))
        see(phones[0], "Your teacher has your game")

        teacher.get_by_role("button", name="Reveal").click()
        type_value(teacher, "Stickiness", "0.8")
        see(teacher, "The model at ρ 0.8")
        see(phones[0], "of the 1 others")
        games = pd.read_csv(download(teacher, "Every game", tmp_path)).groupby("subject").tail(1)
        assert sorted(games["x_resp"]) == pytest.approx(sorted(x for x, _ in clicks), abs=1e-3)

        teacher.get_by_text("Manage the class").click()
        private = download(teacher, "Teacher's link", tmp_path).read_text().strip()
        secret = private.split("=")[1]
        assert secret not in teacher.url + teacher.content()
        phones[2].goto(teacher.url)
        see(phones[2], "does not hold that class's key")
        colleague = visit(private)
        see(colleague, f"Class {code}: 1 playing · 2 done")
        assert secret not in colleague.url
        assert colleague.evaluate("history.length") == 2  # A blank page, and this one.
        colleague.get_by_role("button", name="Analyse as a group").click()
        see(colleague, f"the group “Class {code}” (2 subjects)")

        teacher.get_by_text("Delete the class").click()
        teacher.get_by_role("button", name="Erase it").click()
        see(teacher, "Catch the mole")
        phones[2].goto(f"{server.url}/play?class={code}")
        see(phones[2], "There is no class with the code")
        for page in (teacher, colleague, *phones):
            page.goto("about:blank")


def test_a_refused_game_arrives_once_the_class_reopens_and_a_dropped_player_is_told(visit):
    code, secret = classes.start()
    phone = visit(f"play?class={code}", fast, **PHONE)
    phone.get_by_role("button", name="Join and play").click()
    classes.set_open(secret, False)
    play_through(phone, code, 0)
    see(phone, "This class is closed")
    classes.set_open(secret, True)
    see(phone, "Your teacher has your game")
    classes.drop_player(secret, 1)
    see(phone, "taken you out")


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [(b"{", {}, 400), (b"[]", {}, 400), (b" " * 70_000, {}, 413), (b"{}", {"Origin": "null"}, 403)],
    ids=["broken", "no player", "too large", "foreign"],
)
def test_a_bad_delivery_is_refused_with_a_reason(server, body, headers, status):
    with pytest.raises(HTTPError) as refusal:
        DIRECT.open(Request(f"{server.url}/classes/AAAAA", body, headers))
    assert refusal.value.code == status
    assert json.load(refusal.value)["refused"]
