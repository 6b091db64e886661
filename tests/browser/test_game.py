import io
import json
from urllib.parse import urlparse

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import contextmem as cm
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.data.writing import subject_table
from tests.browser.test_player import download
from tests.conftest import RELEASED
from tests.driving import PHONE, panel, serve, settle, showing

FAST_CLOCK = """{
  const real = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => real((now) => callback(now * 60));
}"""


def saved(page):
    return json.loads(page.evaluate("localStorage.getItem('contextmem-game')"))


def tap_dots(page, count, rng, touch=False):
    """In three patches. Returns where the taps fell, in the garden's own coordinates."""
    box = page.wait_for_selector("[data-phase=make]").bounding_box()
    radius = box["width"] / 2
    centre = np.array([box["x"], box["y"]]) + radius
    patches = np.array([(-0.4, 0.4), (0.5, 0), (-0.2, -0.5)])[np.arange(count) // 6 % 3]
    pixels = np.round(centre + rng.normal(patches, 0.04) * [radius, -radius])
    for pixel in pixels:
        (page.touchscreen.tap if touch else page.mouse.click)(*pixel)
    return (pixels - centre) / [radius, -radius]


def play_step(page, step, rng, touch=False):
    """Answer one step, and return where the click fell in the garden's own coordinates."""
    if "make" in step:
        taps = tap_dots(page, step["make"], rng, touch)
        page.get_by_role("button", name="Finish").click()
        return taps
    if "mask" in step:
        page.get_by_role("button", name="Black").click()
    phase = "recall" if "mask" in step else "predict"
    box = page.wait_for_selector(f"[data-phase={phase}]").bounding_box()
    centre = np.array([box["x"], box["y"]]) + box["width"] / 2
    radius = box["width"] / 2
    assert box["height"] == pytest.approx(box["width"], abs=0.1)
    aim = 0.85 * np.array([step.get("x", 0), step.get("y", 0)]) + rng.uniform(-0.08, 0.08, 2)
    pixel = np.round(centre + aim * [radius, -radius])
    (page.touchscreen.tap if touch else page.mouse.click)(*pixel)
    return (pixel - centre) / [radius, -radius]


@pytest.mark.parametrize("screen", [{}, {"width": 390, "height": 700, "has_touch": True}])
def test_a_whole_game_saves_what_was_clicked(visit, tmp_path, screen):
    page = visit("play", before=lambda page: page.add_init_script(FAST_CLOCK), **screen)
    page.get_by_role("button", name="Short game").click()
    steps = saved(page)["steps"]
    rng = np.random.default_rng(0)
    clicks = []
    for number, step in enumerate(steps):
        if number == 4:
            page.get_by_role("button", name="Start the real game").click()
        if number == 20:
            page.reload()
            page.get_by_role("button", name="Continue").click()
        if number == 30:
            page.context.set_offline(True)
        clicks.append(play_step(page, step, rng, "has_touch" in screen))
    page.context.set_offline(False)

    path = download(page, "Your trials", tmp_path)
    rows = pd.read_csv(path)[:-60]
    player, mole = cm.load(path).values()
    assert mole.studied == pytest.approx(clicks.pop(), abs=1e-4)
    assert rows[["x_resp", "y_resp"]].to_numpy() == pytest.approx(np.array(clicks[4:]), abs=1e-4)
    assert list(rows["mask_correct"].dropna()) == [
        s["mask"]["black"] for s in steps[4:] if "mask" in s
    ]
    assert len(player.studied) == 24
    assert set(player.predictions.horizon) == {1, 5, 10}
    loaded = subject_table(player).drop(columns="subject").astype(float)
    pd.testing.assert_frame_equal(loaded, rows[loaded.columns].astype(float))

    page.reload()
    expect(page.get_by_text("Your predictions")).to_be_visible()
    page.get_by_role("button", name="Explore yourself").click()
    showing(page, player.name)
    page.wait_for_url("**subject=player**")

    page.reload()
    showing(page, player.name)
    link = page.url

    page.goto(link.split("?")[0] + "play")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Play again").click()
    expect(page.get_by_text("Your predictions")).to_be_hidden()
    page.goto(link)
    expect(page.get_by_text("that data is not in this browser")).to_be_visible()


def test_the_mole_and_the_mask_are_shown_as_recorded(visit):
    page = visit("play")
    page.get_by_role("button", name="Full experiment").click()
    steps = saved(page)["steps"]
    assert (sum("mask" in step for step in steps[4:]), len(steps[4:])) == (200, 285)

    mole = page.wait_for_selector("[data-phase=dot] .cm-mole").bounding_box()
    garden = page.locator(".cm-garden").bounding_box()
    seen = [(mole[a] + mole["width"] / 2 - garden[a]) / garden["width"] * 2 - 1 for a in "xy"]
    assert seen == pytest.approx([steps[0]["x"], -steps[0]["y"]], abs=0.005)
    page.wait_for_selector("[data-phase=mask]")
    board = page.locator(".cm-garden").inner_html()
    play_step(page, steps[0], np.random.default_rng(0))
    assert saved(page)["answers"][0]["shown_ms"] >= 990

    # Put the same board back, held still, and read the colour of the square that was asked about.
    page.reload()
    page.locator(".cm-emblem").evaluate("(garden, board) => (garden.innerHTML = board)", board)
    picture = Image.open(io.BytesIO(page.locator(".cm-emblem").screenshot(animations="disabled")))
    square = [(index + 0.5) / 8 * picture.width for index in steps[0]["mask"]["square"]]
    assert (picture.getpixel(square)[0] < 100) == steps[0]["mask"]["black"]


def fast(page):
    page.add_init_script(FAST_CLOCK)


def test_a_mole_can_undo_reload_and_then_watch_their_own_dots(visit):
    page = visit("play", before=fast)
    page.get_by_role("button", name="Be the mole").click()
    rng = np.random.default_rng(0)
    tap_dots(page, 13, rng)
    page.get_by_role("button", name="Undo").click()
    page.reload()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("12 of 60")).to_be_visible()
    expect(page.get_by_role("button", name="Finish")).to_be_disabled()
    tap_dots(page, 50, rng)
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("You kept to a few old haunts")).to_be_visible()
    expect(panel(page, "The plane of α and ρ")).to_be_in_viewport()
    dots = np.array(saved(page)["answers"][-1]["dots"])
    rho = cm.implied_settings(dots_only("", dots))["rho"][0]
    page.get_by_role("button", name="Play your dots").click()
    showing(page, "(made up)")
    showing(page, f"ρ {round(rho, 2):g},")


def test_the_game_fits_a_phone_held_sideways(visit):
    page = visit("play", before=fast, **PHONE | {"width": 780, "height": 340})
    page.get_by_role("button", name="Short game").click()
    for part in (page.get_by_role("button", name="White"), page.locator(".cm-garden")):
        expect(part).to_be_in_viewport(ratio=1)


def test_an_older_tab_goes_on_from_the_newest_answers_and_starting_over_deals_anew(visit):
    page = visit("play", before=fast)
    page.get_by_role("button", name="Short game").click()
    steps = saved(page)["steps"]
    rng = np.random.default_rng(0)
    play_step(page, steps[0], rng)
    older = page.context.new_page()
    fast(older)
    older.goto(page.url)
    older.get_by_role("button", name="Continue").wait_for()
    page.bring_to_front()
    page.wait_for_selector("[data-phase=question]")
    page.keyboard.press("B")  # As with Caps Lock on.
    page.wait_for_selector("[data-phase=recall]").click()
    answers = saved(page)["answers"]
    older.bring_to_front()
    older.get_by_role("button", name="Continue").click()
    play_step(older, steps[2], rng)
    assert saved(older)["answers"][:-1] == answers
    older.close()

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start over").click()
    page.get_by_role("button", name="Short game").click()
    assert saved(page)["steps"] != steps


def test_a_game_goes_on_and_is_saved_when_the_server_goes_away(visit, tmp_path):
    rng = np.random.default_rng(0)
    half = (RELEASED / "half-played-game.json").read_text()
    restore = f"localStorage['contextmem-game'] ??= {json.dumps(half)};"
    with serve() as server:
        page = visit(f"{server.url}/play", lambda page: page.add_init_script(restore + FAST_CLOCK))
        page.get_by_role("button", name="Continue").click()
    page.wait_for_timeout(6000)  # Streamlit tries for a while before it opens its dialog.
    for step in json.loads(half)["steps"][len(json.loads(half)["answers"]) :]:
        play_step(page, step, rng)
    expect(page.get_by_role("dialog")).to_have_count(0)
    with serve(port=urlparse(server.url).port):
        expect(page.get_by_text("The hidden patches")).to_be_visible(timeout=90_000)
        settle(page)
    assert len(pd.read_csv(download(page, "Your trials", tmp_path))) == 46
