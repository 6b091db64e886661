"""A teacher and several phones."""

import json
import sqlite3
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlparse
from urllib.request import Request

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.class_delivery import DIRECT, simulated_game
from contextmem.spatial.playing import classes
from contextmem.spatial.playing.class_database import database_path
from tests.browser.test_game import fast, play_step
from tests.browser.test_importing import edit, see, wait_until_stored
from tests.browser.test_player import download
from tests.driving import PHONE, hold, serve, settle, showing


def steps_of(phone, code):
    return json.loads(phone.evaluate(f"localStorage['contextmem-game-{code}']"))["steps"]


def play_through(phone, code, seed):
    rng = np.random.default_rng(seed)
    for number, step in enumerate(steps_of(phone, code)):
        if number == 4:
            phone.get_by_role("button", name="Start the real game").click()
        taps = play_step(phone, step, rng, touch=True)
    return taps[-1]


def press(page, name):
    page.get_by_role("button", name=name).click()


def class_of(n_players):
    code, secret = classes.start()
    steps = json.loads(classes.with_code(code).steps)
    for number in range(n_players):
        classes.receive(code, simulated_game(steps, number))
    return code, secret


def at_the_last_step(visit, code, app=""):
    phone = visit(f"{app}play?class={code}", fast, **PHONE)
    phone.on("dialog", lambda dialog: dialog.accept())
    with phone.expect_response("**/classes/*"):
        press(phone, "Join and play")
    key = f"contextmem-game-{code}"
    game = json.loads(phone.evaluate(f"localStorage['{key}']"))
    *game["answers"], last = simulated_game(game["steps"], 1)["answers"]
    game["draft"] = last["dots"]
    phone.evaluate(f"(text) => (localStorage['{key}'] = text)", json.dumps(game))
    phone.reload()
    press(phone, "Continue")
    return phone


def finish(phone):
    press(phone, "Finish")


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
        see(phones[0], "appears here when your teacher reveals")
        assert pd.read_csv(download(phones[0], "Your trials", tmp_path))["block"].isna().all()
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
        teacher.get_by_label("Player", exact=True).select_option("2")
        see(teacher, "One is Player 2")
        teacher.get_by_role("radio", name="Predictions").click()
        showing(teacher, "ρ 0.5")
        settle(teacher)
        see(teacher, f"the model at ρ {hold(teacher, 'Stickiness', 0.7)}")  # Before letting go.
        teacher.mouse.up()
        see(phones[0], "The real mole came from a few patches")
        settle(teacher)
        games = pd.read_csv(download(teacher, "Every game", tmp_path)).groupby("subject").tail(1)
        assert sorted(games["x"].dropna()) == pytest.approx(sorted(x for x, _ in clicks), abs=1e-3)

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
        see(phones[2], "This class has been deleted")
        for page in (teacher, colleague, *phones):
            page.goto("about:blank")


def test_a_one_minute_class_is_placed_on_the_plane_and_analysed(visit, server):
    teacher = visit("play")
    press(teacher, "Start a one-minute class")
    expect(teacher.get_by_alt_text("QR code")).to_be_visible()
    code = teacher.get_by_role("heading", level=1).inner_text()
    phone = visit(f"play?class={code}", fast, **PHONE)
    press(phone, "Join and play · 1 minute")
    play_step(phone, {"make": 60}, np.random.default_rng(0), touch=True)
    see(phone, "You are Player 1")
    press(teacher, "Reveal")
    teacher.get_by_label("Player", exact=True).select_option("1")
    press(teacher, "Show which is which")
    press(teacher, "Analyse as a group")
    see(teacher, f"the group “Class {code} (made up)” (1 subject)")
    see(teacher, "the dots themselves imply")


def test_a_refused_game_arrives_once_the_class_reopens_and_a_dropped_player_is_told(visit):
    code, _ = classes.start()
    phone = at_the_last_step(visit, code)
    classes.set_open(code, False)
    finish(phone)
    see(phone, "This class is closed")
    classes.set_open(code, True)
    see(phone, "Your teacher has your game")
    classes.drop_player(code, 1)
    see(phone, "taken you out")


@pytest.mark.parametrize(
    ("status", "reply"), [(429, {"error": "slow down"}), (200, {}), (429, {"refused": "quota"})]
)
def test_only_the_classs_own_receipt_counts_as_delivery(visit, status, reply):
    code, _ = classes.start()
    phone = at_the_last_step(visit, code)
    phone.route("**/classes/*", lambda route: route.fulfill(status=status, json=reply))
    finish(phone)
    for _ in range(2):
        phone.wait_for_event(
            "response", lambda response: "answers" in (response.request.post_data or "")
        )
    see(phone, "Sending your game")
    see(phone, "Your dots imply")
    expect(phone.get_by_text("You are Player")).to_have_count(0)
    phone.unroute("**/classes/*")
    see(phone, "Your teacher has your game")
    assert classes.players(code)[0].answers


def test_a_result_outlives_its_class(visit, tmp_path):
    code, _ = classes.start()
    phone = at_the_last_step(visit, code)
    finish(phone)
    see(phone, "Your teacher has your game")
    classes.delete(code)
    see(phone, "This class has been deleted")
    press(phone, "Leave the class")
    press(phone, f"Your game in class {code}")
    see(phone, "Your dots imply")
    assert len(pd.read_csv(download(phone, "Your trials", tmp_path))) == 24 + 26 + 60
    press(phone, "Erase this game")
    see(phone, "There is no class with the code")
    assert phone.evaluate(f"localStorage['contextmem-game-{code}']") is None


def test_a_player_can_always_leave_and_leaves_no_ghost(visit, server):
    code, secret = classes.start()
    teacher = visit(f"{server.url}/play?teacher={secret}")
    phone = visit(f"play?class={code}", **PHONE)
    phone.on("dialog", lambda dialog: dialog.accept())
    press(phone, "Join and play")
    see(teacher, "1 playing")
    phone.reload()
    press(phone, "Next player")
    press(phone, "Join and play")
    phone.wait_for_event(
        "response", lambda response: "leaving" not in (response.request.post_data or "leaving")
    )
    assert len(classes.players(code)) == 1
    press(phone, "Leave the class")
    see(phone, "Short game")
    see(teacher, "0 playing")

    phone.get_by_placeholder("code").fill(code)
    phone.keyboard.press("Enter")
    press(phone, "Join and play")
    see(teacher, "1 playing")
    classes.drop_player(code, classes.players(code)[0].number)
    see(phone, "taken you out")
    expect(phone.locator("[data-phase]")).to_have_count(0)
    classes.set_open(code, False)
    press(phone, "Next player")
    phone.reload()
    see(phone, "This class is closed")
    press(phone, "Play alone")
    see(phone, "Short game")


def test_erasing_a_game_erases_its_copy_and_a_deleted_class_leaves_the_list(visit, server):
    code, secret = class_of(3)
    private = f"{server.url}/play?teacher={secret}"
    colleague = visit(private)
    see(colleague, "3 done")
    wait_until_stored(colleague, secret)
    teacher = visit(private)
    press(teacher, "Reveal")
    latecomers = teacher.get_by_text("Latecomers").inner_text()
    assert latecomers == f"Latecomers can still join at {server.url}/play?class={code}"
    press(teacher, "Analyse as a group")
    wait_until_stored(teacher, "Player 3")
    teacher.goto(f"{server.url}/data")
    edit(teacher, "The whole group")
    teacher.get_by_label("New name").fill("Monday")
    teacher.get_by_role("button", name="Rename", exact=True).click()
    wait_until_stored(teacher, "Monday")

    teacher.goto(private)
    teacher.wait_for_selector(".cm-moles")
    teacher.get_by_text("Manage the class").click()
    settle(teacher)
    teacher.get_by_role("combobox", name="Drop a player").click()
    teacher.get_by_role("option", name="Player 2").click()
    press(teacher, "Erase Player 2")
    wait_until_stored(teacher, "Player 2", present=False)
    teacher.get_by_text("Delete the class").click()
    see(teacher, "Also erase their copies in the group Monday")
    press(teacher, "Erase it")
    wait_until_stored(teacher, "Player", present=False)

    see(colleague, f"There is no class {code}")
    colleague.goto(private)
    see(colleague, "opens no class here")
    settle(colleague)
    see(colleague, "opens no class here")
    see(colleague, "Start a class")
    expect(colleague.get_by_text(f"Your class {code}")).to_have_count(0)


def test_a_damaged_game_or_an_unwritable_database_leaves_the_rest(
    visit, tmp_path, monkeypatch, capfd
):
    monkeypatch.setenv("CONTEXTMEM_CLASSES", str(tmp_path))
    code, secret = class_of(3)
    with closing(sqlite3.connect(database_path())) as database, database:
        database.execute("UPDATE players SET answers = '{' WHERE number = 2")
    sound = database_path().read_bytes()
    # SQLite opens a file of a later write version as read-only, even for root.
    database_path().write_bytes(sound[:18] + b"\3" + sound[19:])
    with serve() as server:
        teacher = visit(f"{server.url}/play?teacher={secret}")
        see(teacher, "left out: Player 2")
        wait_until_stored(teacher, secret)
        teacher.wait_for_selector("[data-test-script-state=notRunning]")
        press(teacher, "Reveal")
        see(teacher, "cannot save to its classes")
        assert set(pd.read_csv(download(teacher, "Every game", tmp_path))["subject"]) == {
            f"Player {number}{kind}" for number in (1, 3) for kind in ("", " (made up)")
        }
        database_path().write_bytes(b"damaged" * 100)
        phone = visit(f"{server.url}/play?class={code}", **PHONE)
        for page in (teacher, phone):
            see(page, "cannot read its classes")
            assert "sqlite" not in page.inner_text("body")
        database_path().write_bytes(sound)
        see(phone, "Join and play")
        press(teacher, "Reveal")
        teacher.wait_for_selector(".cm-moles")
        for page in (teacher, phone):
            page.goto("about:blank")
    assert "readonly database" in "".join(capfd.readouterr())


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
