"""Links and games that were saved with a released version."""

import json
from urllib.parse import parse_qsl, urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_game import FAST_CLOCK, play_step
from tests.browser.test_player import download
from tests.conftest import RELEASED


@pytest.mark.parametrize("link", (RELEASED / "links.txt").read_text().split(), ids=lambda a: a[:24])
def test_a_released_link_opens_with_its_settings(visit, link):
    page = visit(link[1:])
    expect(page.get_by_test_id("stToast")).to_have_count(0)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert urlparse(page.url).path == urlparse(link).path
    assert set(parse_qsl(urlparse(link).query)) <= set(parse_qsl(urlparse(page.url).query))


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
