import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

import contextmem as cm
from benchmarks.class_delivery import simulated_game
from contextmem import InputError
from contextmem.cli import main
from contextmem.core.public_url import public_url
from contextmem.spatial.fitting.groups import group_rho
from contextmem.spatial.playing import classes
from contextmem.spatial.playing.class_database import Unavailable, database_path
from contextmem.spatial.playing.class_games import fits_of, game_of
from contextmem.tables.writing import as_csv
from contextmem.ui import addresses


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("CONTEXTMEM_CLASSES", str(tmp_path))
    code, secret = classes.start()
    return code, secret, json.loads(classes.with_code(code).steps)


def test_games_sent_twice_and_at_once_are_each_kept_once(room):
    code, _, steps = room
    games = [simulated_game(steps, number) for number in range(10)]
    with ThreadPoolExecutor(8) as phones:
        list(phones.map(lambda game: classes.receive(code, game), games * 3))
    kept = classes.players(code)
    assert [each.number for each in kept] == list(range(1, 11))
    clicks = {json.loads(each.answers)[-2]["x_resp"] for each in kept}
    assert clicks == {game["answers"][-2]["x_resp"] for game in games}


def test_a_replay_replaces_and_a_late_retry_does_not(room):
    code, _, steps = room
    first = simulated_game(steps, 1)
    second = simulated_game(steps, 2) | {"player": first["player"], "attempt": 2}
    for message in (first, {"player": first["player"]}, second, first):
        classes.receive(code, message)
    (kept,) = classes.players(code)
    assert json.loads(kept.answers)[-2]["x_resp"] == second["answers"][-2]["x_resp"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda game: game["steps"][9].update(x=0.123), "not the ones"),
        (lambda game: game["answers"].pop(), "answers"),
        (lambda game: game["answers"][9].update(x_resp=float("nan")), "x_resp"),
        (lambda game: game["answers"][9].update(x_resp="=1+1"), "x_resp"),
        (lambda game: game["answers"][0].update(mask_correct=0.5), "mask_correct"),
        (lambda game: game["answers"][-1]["dots"].pop(), r"shape \(60, 2\)"),
        (lambda game: game["answers"][-1].update(dots=[[0.9, 0.9]] * 60), "in the garden"),
        (lambda game: game["answers"][-1].update(dots="all"), "made-up dots"),
        (lambda game: game.update(attempt=10**30), "attempt"),
        (lambda game: game.update(player="' OR 1"), "token"),
    ],
)
def test_a_game_is_checked_against_what_was_dealt(room, spoil, cause):
    code, _, steps = room
    spoil(game := simulated_game(steps, 1))
    with pytest.raises(InputError, match=cause):
        classes.receive(code, game)
    assert not classes.players(code)


def test_the_secret_is_not_kept_and_erased_games_leave_no_trace(room):
    code, secret, steps = room
    games = [simulated_game(steps, number) for number in range(3)]
    classes.receive(code, games[0])
    classes.receive(code, games[1])
    assert not classes.taught_with(code)
    assert secret.encode() not in database_path().read_bytes()

    traces = [each.answers[300:380].encode() for each in classes.players(code)]
    classes.drop_player(code, 1)
    with pytest.raises(InputError, match="taken you out"):
        classes.receive(code, games[0])
    assert [trace in database_path().read_bytes() for trace in traces] == [False, True]
    classes.set_open(code, False)
    classes.receive(code, games[1])  # Its receipt may have been lost.
    with pytest.raises(InputError, match="closed"):
        classes.receive(code, games[2])
    classes.delete(code)
    assert traces[1] not in database_path().read_bytes()
    with pytest.raises(InputError, match="has been deleted"):
        classes.receive(code, games[2])


def test_the_receipt_names_the_stored_attempt_and_leaving_keeps_a_delivered_game(room):
    code, _, steps = room
    game = simulated_game(steps, 1) | {"attempt": 3}
    asking = {"player": game["player"]}
    leaving = asking | {"leaving": True}
    assert classes.receive(code, asking) == 0
    classes.receive(code, leaving)
    assert not classes.players(code)
    assert classes.receive(code, game) == 3
    classes.receive(code, leaving)
    assert classes.receive(code, asking) == 3


def test_only_finished_games_can_fill_a_class(room, monkeypatch):
    code, _, steps = room
    monkeypatch.setattr(classes, "MAX_PLAYERS", 2)
    games = [simulated_game(steps, number) for number in range(3)]
    for idler in "abc":
        classes.receive(code, {"player": idler * 32})
    classes.receive(code, games[0])
    classes.receive(code, games[1])
    with pytest.raises(InputError, match="full"):
        classes.receive(code, games[2])
    classes.drop_player(code, classes.players(code)[0].number)
    classes.receive(code, games[2])
    assert classes.census() == [(code, True, 0, 2)]


def test_idle_classes_expire_and_games_never_do(room, monkeypatch):
    code, _, steps = room
    monkeypatch.setattr(classes, "MAX_CLASSES", 2)
    classes.receive(code, simulated_game(steps, 1))
    live, _ = classes.start()
    classes.receive(live, {"player": "0" * 32})
    newest = [classes.start()[0] for _ in range(5)][-1]
    assert [each.code for each in classes.census()] == [code, live, newest]
    classes.receive(live, simulated_game(json.loads(classes.with_code(live).steps), 1))
    with pytest.raises(InputError, match=r"its limit.*contextmem classes"):
        classes.start()


def test_a_later_or_damaged_database_is_logged_and_left_alone(room, caplog):
    with closing(sqlite3.connect(database_path())) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(Unavailable):
        classes.start()
    assert "later version" in caplog.text
    database_path().write_text("not a database" * 20)
    with pytest.raises(Unavailable) as refusal:
        classes.receive(room[0], {"player": "0" * 32})
    assert "sqlite3" not in str(refusal.value)
    assert f"{database_path()}: file is not a database" in caplog.text
    with pytest.raises(SystemExit, match=r"classes\.sqlite3: file is not a database"):
        main(["classes"])
    assert database_path().read_text() == "not a database" * 20


@pytest.mark.parametrize("damage", ["'[1, 2'", "''", "'[]'", "CAST(x'ff00fe' AS TEXT)", "x'00'"])
def test_the_owner_recovers_a_class_even_with_a_damaged_game(room, capsys, tmp_path, damage):
    code, secret, steps = room
    games = [simulated_game(steps, number) for number in range(3)]
    for message in (*games, {"player": "f" * 32}):
        classes.receive(code, message)
    with closing(sqlite3.connect(database_path())) as database, database:
        database.execute(f"UPDATE players SET answers = {damage} WHERE number = 2")

    main(["classes"])
    assert capsys.readouterr().out.split()[-4:] == [code, "open", "1", "3"]
    main(["classes", "export", code.lower(), "-o", str(tmp_path / "games.csv")])
    assert "left out: Player 2" in capsys.readouterr().err
    loaded = cm.load(tmp_path / "games.csv")
    assert list(loaded) == ["Player 1", "Player 1 (made up)", "Player 3", "Player 3 (made up)"]
    assert loaded["Player 3"].predictions.position[-1, 0] == games[2]["answers"][-2]["x_resp"]
    with pytest.raises(SystemExit, match="is the data being read"):
        main(["classes", "export", code, "-o", str(database_path())])

    main(["classes", "link", code, "--public-url", "https://lab.example/moles/"])
    address, new_secret = capsys.readouterr().out.strip().split("?teacher=")
    assert address == "https://lab.example/moles/play"
    assert classes.taught_with(new_secret).code == code
    assert not classes.taught_with(secret)

    main(["classes", "delete", code])
    with pytest.raises(SystemExit, match="there is no class"):
        main(["classes", "link", code])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("HTTPS://Lab.Example:443/", "https://lab.example"),
        ("http://lab.example:8080/Moles/", "http://lab.example:8080/Moles"),
        ("http://[::1]:80", "http://[::1]"),
    ],
)
def test_a_public_url_is_written_as_a_browser_writes_its_origin(given, expected):
    assert public_url(given) == expected


@pytest.mark.parametrize("given", ["lab.example", "ftp://a", "http://a:port", "http://a/?b=1"])
def test_a_bad_public_url_is_named(given):
    with pytest.raises(InputError, match="must look like"):
        public_url(given)


@pytest.mark.slow
@pytest.mark.parametrize("rho", [0.15, 0.9])
def test_the_classs_stickiness_is_not_drawn_toward_the_middle(rho, write, tmp_path, monkeypatch):
    monkeypatch.setenv("CONTEXTMEM_CLASSES", str(tmp_path))
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)  # The same moles every time.
    code, _ = classes.start()
    steps = classes.steps_of(classes.with_code(code))
    for number in range(40):
        classes.receive(code, simulated_game(steps, number, rho))
    players = classes.players(code)
    fits = list(fits_of(json.dumps(steps), players).values())
    together = group_rho(fits)
    assert together.value == pytest.approx(rho, abs=0.09)
    assert abs(together.value - 0.5) > abs(np.nanmean([each.rho.value for each in fits]) - 0.5)
    loaded = cm.load(write(as_csv(game_of(json.dumps(steps), players[0]).table())))
    assert cm.fit(loaded)["contexts_lead"][0] == pytest.approx(fits[0].stickiness.lead)


@pytest.mark.parametrize(
    ("page", "listening_on", "expected"),
    [
        ("http://127.0.0.1:8501/play", "127.0.0.1", []),
        ("http://localhost:8501/play", "0.0.0.0", ["http://192.0.2.7:8501/play"]),
        ("http://0.0.0.0:8501/lab/play", None, ["http://192.0.2.7:8501/lab/play"]),
        ("http://localhost:8501/play", "192.0.2.9", ["http://192.0.2.9:8501/play"]),
        ("https://lab.example/play?teacher=x", "127.0.0.1", ["https://lab.example/play"]),
    ],
)
def test_the_address_is_one_that_others_can_reach(monkeypatch, page, listening_on, expected):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["192.0.2.7"])
    assert addresses.reachable_urls(page, listening_on) == expected
