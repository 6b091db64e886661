"""The page with sliders, with no server."""

import numpy as np
import pytest
from playwright.sync_api import expect

import contextmem as cm
from contextmem.cli import main
from tests.browser.test_player import pixels
from tests.driving import hold, playhead, showing, type_value


def centre_of_ink(page, label):
    """Where the model's blue lies, from the middle of the canvas, in heights."""
    image = pixels(page, label).astype(int)
    is_blue = (image[:, :, 2] > image[:, :, 0] + 80) & (image[:, :, 3] > 60)
    return (np.argwhere(is_blue).mean(axis=0) - np.divide(is_blue.shape, 2)) / len(image)


def test_its_sliders_give_the_apps_own_picture(visit, tmp_path):
    subject = "simulated-demo-alpha"
    path = tmp_path / "page.html"
    main(["export", "--subject", subject, "--alpha", "0.05", "--trial", "30", "-o", str(path)])
    assert path.stat().st_size < 3e6
    page = visit(path.as_uri(), offline=True)
    showing(page, "α 0.05, ρ 0.9, σx 0.1")
    assert playhead(page) == 30
    before = pixels(page, "Similarity matrix")
    assert hold(page, "Concentration", 1) == "100"
    page.mouse.up()
    type_value(page, "Stickiness", "0")
    type_value(page, "Memory noise", "1")
    showing(page, "α 100, ρ 0, σx 1, 100 particles, seed 0, mean of 32 runs")
    page.wait_for_timeout(300)
    assert playhead(page) == 30
    assert not np.array_equal(before, pixels(page, "Similarity matrix"))

    app = visit(f"?subject={subject}&alpha=100&rho=0&sigma_x=1&at=30")
    showing(app, "α 100")
    expect(page.locator(".cm-contexts b")).to_have_text(app.locator(".cm-contexts b").inner_text())
    centres = [centre_of_ink(each, "Prediction +10") for each in (page, app)]
    assert centres[0] == pytest.approx(centres[1], abs=0.02)


def test_it_works_inside_a_notebooks_iframe(visit, simulated, tmp_path):
    shown = cm.show(simulated["simulated-2"], alpha=1, n_runs=2)
    assert len(repr(shown)) < 60
    (tmp_path / "notebook.html").write_text(shown._repr_html_(), encoding="utf-8-sig")
    page = visit((tmp_path / "notebook.html").as_uri(), offline=True)
    frame = page.locator("iframe").element_handle().content_frame()
    showing(frame, "simulated-2: α 1,")
    type_value(frame, "Stickiness", "0.5")
    showing(frame, "α 1, ρ 0.5")
    frame.get_by_role("button", name="Step back").click()
    frame.wait_for_selector(".cm-player[data-trial='199'][data-settings*='ρ 0.5']")
