"""Links, games, groups and classes that were saved with a released version."""

import json
import shutil
from urllib.parse import parse_qsl, urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from contextmem.spatial.playing import classes
from contextmem.spatial.playing.class_database import database_path
from tests.browser.test_game import FAST_CLOCK, play_step
from tests.browser.test_importing import PIXELS, drop, see, wait_until_stored
from tests.browser.test_player import download
from tests.browser.test_storage import PUT
from tests.conftest import RELEASED
from tests.driving import settle, slider

SECOND = RELEASED / "0.2.0"
LINKS = [link for each in (RELEASED, SECOND) for link in (each / "links.txt").read_text().split()]


@pytest.fixture
def released_browser(visit, server):
    """A browser and a server that hold what 0.2.0 stored."""
    shutil.copyfile(SECOND / "classes.sqlite3", database_path())
    page = visit(f"{server.url}/_stcore/health")
    page.evaluate(PUT, json.loads((SECOND / "indexeddb.json").read_text()))
    return page


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:24])
def test_a_released_link_opens_with_its_settings(released_browser, server, link):
    page = released_browser
    page.goto(server.url + link)
    settle(page)
    expect(page.get_by_test_id("stToast")).to_have_count(0)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert urlparse(page.url).path == urlparse(link).path
    assert set(parse_qsl(urlparse(link).query)) <= set(parse_qsl(urlparse(page.url).query))


def test_a_teachers_address_keeps_its_view_throughout_a_rerun(released_browser, server):
    page = released_browser
    page.goto(server.url + next(link for link in LINKS if "teach=" in link))
    settle(page)
    addresses = []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    slider(page, "ρ").press("ArrowLeft")
    page.wait_for_url(lambda url: "rho_class=0.6" in url)
    assert all("results=clouds" in address for address in addresses)


@pytest.mark.parametrize("name", ["half-played-game.json", "finished-game.json"])
def test_a_released_game_opens_and_finishes(visit, tmp_path, name):
    saved = (RELEASED / name).read_text()
    restore = f"localStorage['contextmem-game'] ??= {json.dumps(saved)};"
    page = visit("play", before=lambda page: page.add_init_script(restore + FAST_CLOCK))
    game = json.loads(saved)
    answered = len(game["answers"])
    if remaining := game["steps"][answered:]:
        page.get_by_role("button", name="Continue").click()
    for step in remaining:
        play_step(page, step, np.random.default_rng(0))

    rows = pd.read_csv(download(page, "Your trials", tmp_path))
    released = pd.read_csv(RELEASED / "trials.csv")
    kept = answered - 4  # The practice is not in the file.
    pd.testing.assert_frame_equal(rows[:kept], released[:kept])
    assert rows[["x", "y"]].equals(released[["x", "y"]])


def test_a_released_store_opens_whole(released_browser, server, tmp_path, write):
    page = released_browser

    def saves_as(address, button, name):
        page.goto(f"{server.url}/{address}")
        with page.expect_download() as started:
            page.get_by_role("button", name=button).first.click()
        saved = pd.read_csv(started.value.path())
        released = pd.read_csv(SECOND / name)
        pd.testing.assert_frame_equal(saved[released.columns], released)

    saves_as("data?task=reaches", "CSV", "reaches.csv")
    saves_as("data", "CSV", "group.csv")
    drop(page, write(PIXELS.replace("600", "500")))
    expect(page.get_by_label("Radius")).to_have_value("400")
    page.goto(f"{server.url}/learn?step=sandbox")
    see(page, "Trial 3 of 3")
    page.goto(f"{server.url}/?subject=My+data/pilot")
    expect(page.get_by_role("combobox", name="Subject")).to_have_value(
        "pilot (simulated) · My data"
    )

    saves_as("play?teach=HXW74", "Every game", "class.csv")
    see(page, "1 playing · 2 done")
    classes.drop_player("HXW74", 3)
    wait_until_stored(page, "Player 3", present=False)
    wait_until_stored(page, "Player 1")


@pytest.mark.parametrize(("name", "number"), [("finished", 1), ("half-played", 2)])
def test_a_released_class_game_opens_and_arrives(released_browser, server, name, number):
    page = released_browser
    saved = (SECOND / f"{name}-class-game.json").read_text()
    page.evaluate("(text) => (localStorage['contextmem-game-HXW74'] = text)", saved)
    page.add_init_script(FAST_CLOCK)
    page.goto(f"{server.url}/play?class=HXW74")
    game = json.loads(saved)
    if remaining := game["steps"][len(game["answers"]) :]:
        page.get_by_role("button", name="Continue").click()
    for step in remaining:
        play_step(page, step, np.random.default_rng(0))
    see(page, "Your teacher has your game")
    see(page, f"You are Player {number}")
    stored = json.loads(dict(classes.players("HXW74"))[number])
    assert stored[: len(game["answers"])] == game["answers"]
