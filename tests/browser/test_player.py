import base64
import io
import re

import numpy as np
import pandas as pd
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

import contextmem as cm
from contextmem.core.estimate import Estimate
from contextmem.plotting.assets import served_folder
from tests.driving import panel, playhead, serve, settle, showing, type_value


def pixels(page, label):
    encoded = panel(page, label).evaluate("(canvas) => canvas.toDataURL()").split(",")[1]
    return np.array(Image.open(io.BytesIO(base64.b64decode(encoded)))).astype(int)


def go_to(page, trial):
    page.get_by_role("slider", name="Trial", exact=True).fill(str(trial - 1))
    assert playhead(page) == trial


def plays_past(page, trial):
    page.wait_for_function(f"document.querySelector('.cm-player').dataset.trial > {trial}")


def download(page, name, folder):
    # A rerun replaces the file behind a button, so let any that is under way finish.
    page.get_by_role("button", name=name).wait_for()
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_function("!document.querySelector('[data-test-script-state=running]')")
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def matrix_box(image):
    """The left, top and side of the matrix, found from its frame: the longest drawn row."""
    inked = image[..., 3] > 0
    top = np.flatnonzero(inked.sum(axis=1) > inked.sum(axis=1).max() * 0.85)
    tall = np.flatnonzero(inked[top[0] + 1 : top[-1]].all(axis=0))
    return tall[0] + 1, top[0] + 1, top[-1] - top[0] - 1


def circle_in(image):
    """The circle is tinted, so its diameters are the longest inked runs."""
    inked = image[..., 3] > 0
    row, column = (
        np.flatnonzero(inked.sum(axis) > 0.97 * inked.sum(axis).max()).mean() for axis in (1, 0)
    )
    return column, row, row - np.flatnonzero(inked[:, int(column)])[0]


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_explore_opens_on_a_full_picture_that_fits_the_screen(visit):
    page = visit()
    showing(page, "simulated-1: α 0.01, ρ 0.9, σx 0.1, 100 particles, seed 0, mean of 32 runs")
    assert playhead(page) == 200
    box = page.locator(".cm-player").bounding_box()
    assert box["y"] + box["height"] <= 768


def test_a_slider_changes_the_picture_and_the_playhead_survives(visit):
    page = visit()
    go_to(page, 120)
    before = pixels(page, "Prediction +10")
    type_value(page, "Stickiness", "0.8")
    showing(page, "ρ 0.8")
    assert playhead(page) == 120
    assert not np.array_equal(before, pixels(page, "Prediction +10"))

    page.wait_for_url("**rho=0.8&**")
    twin = visit(page.url.split("/", 3)[3])
    go_to(twin, 120)
    assert np.array_equal(pixels(page, "Similarity matrix"), pixels(twin, "Similarity matrix"))


def test_playback_goes_on_through_a_change_and_obeys_the_keyboard(visit):
    page = visit()
    showing(page, "ρ 0.9")
    for key, trial in (("Home", 1), ("ArrowRight", 2), ("Shift+ArrowRight", 12), ("ArrowLeft", 11)):
        page.keyboard.press(key)
        assert playhead(page) == trial
    page.get_by_label("Speed").select_option("5")
    page.get_by_role("button", name="Play (space)").click()
    type_value(page, "Concentration", "0.03")
    showing(page, "α 0.03")
    plays_past(page, playhead(page) + 2)
    page.get_by_role("button", name="Pause").press("Space")
    expect(page.get_by_role("button", name="Play (space)")).to_be_visible()


@pytest.mark.parametrize("width", [1366, 1920])
def test_the_drawing_lines_up_with_its_axes(visit, simulated, width):
    page = visit("?alpha=1", width=width)
    dots = simulated["simulated-1"].studied
    go_to(page, 150)
    image = pixels(page, "Similarity matrix")
    left, top, side = matrix_box(image)
    centres = (np.arange(150) + 0.5) * side / 200
    drawn = image[np.ix_((top + centres).astype(int), (left + centres).astype(int))][..., 3] / 255
    expected = cm.run_filter(dots, alpha=1, n_runs=32).similarity(150)
    assert np.mean(np.abs(drawn - expected) < 0.05) > 0.97  # The rest lie under block outlines.

    panel(page, "Similarity matrix").hover(
        position={"x": left + centres[60], "y": top + centres[110]}
    )
    expect(page.locator(".cm-tooltip")).to_have_text(
        f"Trials 111 and 61 · P(same context) {expected[110, 60]:.2f}"
    )
    lit = pixels(page, "Arena")
    page.mouse.move(0, 0)
    playhead(page)
    arena = pixels(page, "Arena")
    column, row, radius = circle_in(arena)
    places = np.round([column, row] + dots[:150] * [radius, -radius]).astype(int)
    assert (arena[places[:, 1], places[:, 0], 3] > 150).mean() > 0.95
    for x, y in places[[60, 110]]:
        assert (lit != arena)[y - 6 : y + 6, x - 6 : x + 6].any(axis=2).mean() > 0.5


def test_the_player_follows_a_switch_to_dark(visit):
    page = visit()
    page.emulate_media(color_scheme="dark")
    page.wait_for_timeout(800)
    ticks = pixels(page, "Timeline")[-12:]
    assert ticks[ticks[..., 3] > 100][:, :3].mean() > 200


def test_exports(visit, tmp_path):
    page = visit("?rho=0.5")
    picture = Image.open(download(page, "PNG", tmp_path))
    assert picture.width == 3000
    assert len(picture.getcolors(10**6)) > 500
    page.get_by_label("Speed").select_option("60")
    assert download(page, "video", tmp_path).stat().st_size > 50_000

    page.get_by_role("button", name="Export").click()
    assert list(pd.read_csv(download(page, "Results (CSV)", tmp_path))["rho"]) == [0.5] * 200
    offline = visit(download(page, "Page with sliders", tmp_path).as_uri(), offline=True)
    showing(offline, "ρ 0.5")
    go_to(offline, 1)
    offline.keyboard.press("Space")
    plays_past(offline, 5)


def test_a_against_b_shares_one_playhead(visit):
    page = visit("compare?view=pair&alpha_b=0.01&rho_b=0.9")

    def disagreement():
        image = pixels(page, "difference matrix")
        left, top, side = matrix_box(image)
        inside = image[top : top + side, left : left + side]
        return ((np.ptp(inside[..., :3], axis=2) > 80) & (inside[..., 3] > 100)).sum()

    go_to(page, 150)
    assert disagreement() == 0
    page.get_by_role("button", name="Try a pair").click()
    page.get_by_text("Lumper against splitter").click()
    showing(page, "α 100")
    settle(page)
    assert playhead(page) == 150
    assert disagreement() > 100


def test_the_trial_and_the_views_survive_a_link_a_reload_back_and_an_export(visit, tmp_path):
    page = visit("?rho=0.5")
    go_to(page, 77)
    for name in ("Distance", "True blocks"):
        page.get_by_role("button", name=name).click()
    expect(page).to_have_url(re.compile("at=77&panel=distance&colour=block"))

    def is_the_same(page):
        showing(page, "ρ 0.5")
        expect(page.locator(".cm-counter")).to_have_text("Trial 77 of 200")
        expect(page.locator(".cm-player [aria-pressed=true]")).to_have_text(
            ["Distance", "True blocks"]
        )

    page.reload()
    is_the_same(page)
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_text("Catch the mole").wait_for()
    page.reload()
    page.get_by_text("Catch the mole").wait_for()
    page.go_back()
    is_the_same(page)
    page.get_by_role("button", name="Export").click()
    expect(page.locator("code")).to_contain_text("trial = 77")
    is_the_same(visit(download(page, "Page with sliders", tmp_path).as_uri()))


RECORD_WORDS = """{
  const fillText = CanvasRenderingContext2D.prototype.fillText;
  window.counted = [];
  CanvasRenderingContext2D.prototype.fillText = function (word, ...place) {
    // The counter's number is the word before "of", and the playhead is what the panels drew.
    if (word === "of" && /^\\d+$/.test(this.last) && this.canvas.width > 1500)
      counted.push([+this.last, document.querySelector(".cm-player").parentNode.player.view.trial]);
    this.last = word;
    fillText.call(this, word, ...place);
  };
}"""


def test_a_videos_words_match_its_pictures(visit, tmp_path):
    page = visit(
        "?subject=simulated-demo-rho", before=lambda page: page.add_init_script(RECORD_WORDS)
    )
    page.get_by_label("Speed").select_option("60")
    download(page, "video", tmp_path)
    words, pictures = np.array(page.evaluate("counted")).T
    assert len(set(words)) > 3
    assert np.array_equal(words, pictures)


def test_a_png_is_the_same_from_any_window(visit, tmp_path):
    wide, narrow = (
        np.array(Image.open(download(visit(width=w), "PNG", tmp_path))) for w in (1366, 600)
    )
    assert wide.shape == narrow.shape
    assert (wide != narrow).mean() < 0.001


def test_leaving_while_recording_saves_nothing(visit):
    page = visit()
    saved = []
    page.on("download", saved.append)
    page.get_by_role("button", name="video").click()
    plays_past(page, 3)
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_text("Catch the mole").wait_for()
    page.wait_for_timeout(1500)
    assert not saved


def test_the_screen_numbers_trials_as_the_file_does_and_outlines_unknown_blocks(
    visit, write, tmp_path
):
    rows = "".join(f"{n},{n / 10 - 0.5},0.3,{'a' * (n != 5)}\n" for n in range(10))
    with serve(CONTEXTMEM_DATA=write("trial,x,y,block\n" + rows)) as server:
        page = visit(f"{server.url}/?at=0&colour=block")
        showing(page, "data")
        expect(page.locator(".cm-counter")).to_have_text("Trial 0 of 9")
        page.keyboard.press("End")
        assert playhead(page) == 9
        arena = pixels(page, "Arena")
        column, row, radius = circle_in(arena)
        known, unknown = (
            arena[round(row - 0.3 * radius), round(column + x * radius)] for x in (-0.2, 0)
        )
        assert known[3] == 255 > unknown[3]
        page.get_by_role("button", name="Export").click()
        assert list(pd.read_csv(download(page, "Results (CSV)", tmp_path))["trial"]) == [*range(10)]
        page.goto("about:blank")


def test_different_subjects_have_no_difference_matrix(visit):
    page = visit("compare?view=pair&subject_b=simulated-2")
    expect(page.get_by_text("trials do not correspond")).to_be_visible()
    expect(panel(page, "difference matrix")).to_be_hidden()


OVERLAPS = """() => {
  const parts = ".cm-toggle button, .cm-title, .cm-figure, .cm-caption, canvas";
  const boxes = [...document.querySelectorAll(parts)]
    .filter((node) => node.offsetWidth && !node.closest(".cm-transport"))
    .map((node) => {
      const range = document.createRange();
      range.selectNodeContents(node);
      return [node.outerHTML, (node.matches("canvas") ? node : range).getBoundingClientRect()];
    });
  const gap = (a, b) =>
    Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
  return boxes.flatMap(([one, a], index) =>
    boxes.slice(0, index).filter(([, b]) => gap(a, b) < -1).map(([other]) => one + other));
}"""


@pytest.mark.parametrize("path", ["", "compare?view=pair", "learn?step=sandbox"])
def test_nothing_overlaps_at_any_width(visit, path):
    page = visit(path)
    for width in (1366, 1024, 820):
        page.set_viewport_size({"width": width, "height": 768})
        page.wait_for_timeout(300)
        assert page.evaluate(OVERLAPS) == []


def test_zero_has_no_minus_sign(visit):
    module = f"./{served_folder()}/player/pen.js"
    code = f"import('{module}').then((pen) => [-0.001, -0.5].map((n) => pen.signed(n, 2)))"
    assert visit().evaluate(code) == ["0.00", "−0.50"]
    assert f"{Estimate(-0.001, -0.5, 0.5):.2f}" == "0.00 (−0.50 to 0.50)"


@pytest.mark.parametrize(
    "lack",
    [
        "delete window.MediaRecorder",
        "MediaRecorder.isTypeSupported = () => false",
        "MediaRecorder.prototype.start = () => { throw new Error('No encoder'); }",
    ],
)
def test_a_browser_that_cannot_record_says_so(visit, lack):
    page = visit(before=lambda page: page.add_init_script(lack))
    if "start" in lack:
        page.get_by_role("button", name="as a video").click()
    expect(page.get_by_text("No video here")).to_be_disabled()
