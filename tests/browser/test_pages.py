import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.test_player import download
from tests.driving import (
    PHONE,
    new_page,
    panel,
    playhead,
    serve,
    settle,
    showing,
    slider,
    type_value,
)


def navigate(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


@pytest.mark.parametrize(("path", "figures"), [("paper", 6), ("questions", 5), ("compare", 1)])
def test_a_cold_deep_link_draws_every_figure(visit, path, figures):
    page = visit(path)
    expect(page.locator(".stPlotlyChart .cartesianlayer")).to_have_count(figures, timeout=60_000)
    expect(page.get_by_text("For the lab")).to_be_visible()


@pytest.mark.parametrize("touch", [False, True])
def test_a_clicked_cell_loads_its_setting_and_carries_to_explore(visit, touch):
    page = visit("compare", has_touch=touch)
    box = page.locator(".nsewdrag").bounding_box()
    for column, row, setting in ((9, 1, "alpha=30&rho=0.1&"), (6, 3, "alpha=1&rho=0.3&")):
        x = box["x"] + box["width"] * (column + 0.85) / 11.1
        y = box["y"] + box["height"] * (1 - (row + 0.55) / 12.1)
        (page.touchscreen.tap if touch else page.mouse.click)(x, y)
        expect(page).to_have_url(re.compile(setting))
        settle(page)
    page.mouse.move(x - 20, y, steps=3)
    expect(page.locator(".hoverlayer")).to_contain_text(re.compile(r"Load α 1, ρ 0.3.*±"))
    navigate(page, "Explore")
    showing(page, "α 1, ρ 0.3")
    expect(slider(page, "Stickiness")).to_have_attribute("aria-valuetext", "0.3")


def test_explore_has_an_address_of_its_own(visit):
    page = visit("explore?rho=0.5")
    showing(page, "ρ 0.5")
    expect(page.get_by_text("Page not found")).to_have_count(0)


def test_the_top_bar_marks_the_menu_that_holds_the_page(visit):
    menus = [visit(path).get_by_test_id("stTopNavSection") for path in ("play", "data")]
    expect(menus[0]).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(menus[1]).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_moving_a_control_abandons_long_work(visit):
    page = visit("compare")
    slider(page, "Particles").press("End")
    expect(page.get_by_text("Mapping the landscape")).to_be_visible()
    slider(page, "Particles").press("Home")
    expect(page).to_have_url(re.compile("particles=1&"))
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached(timeout=10_000)
    expect(page.get_by_text("Mapping the landscape")).to_be_hidden()


def test_figures_save_as_svg(visit, tmp_path):
    page = visit("compare")
    page.get_by_text("SVG", exact=True).click()
    settle(page)
    page.locator(".stPlotlyChart").hover()
    assert "simulated-1" in download(page, "Download plot", tmp_path).read_text()


def test_one_edit_lengthens_the_second_phase(visit):
    page = visit("motor", height=1200)
    showing(page, "mean of 20 runs")
    settle(page)
    page.get_by_text("Edit the schedule").click()
    page.wait_for_timeout(600)
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.dblclick(box["x"] + 120, box["y"] + 35 * 3.5, delay=80)
    page.locator(".gdg-input").fill("300")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("125x1%2C300x-1%2C150xC"))
    expect(page.get_by_text("(edited)")).to_be_visible()
    page.get_by_role("button", name="Restore the original").click()
    expect(page.get_by_text("(edited)")).to_be_hidden()


def test_the_tour_can_be_walked_from_the_keyboard(visit):
    page = visit("learn")
    for number in range(1, 8):
        expect(page.get_by_role("heading", level=2)).to_contain_text(f"{number}. ")
        expect(page.locator(".stPlotlyChart .cartesianlayer, .cm-stage")).to_have_count(1)
        page.get_by_role("button", name="Next").press("Enter")
        settle(page)
    expect(page).to_have_url(re.compile("step=sandbox"))
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_back_leaves_the_page_however_many_settings_changed(visit):
    page = visit("play")
    navigate(page, "Explore")
    for rho in ("0.8", "0.7"):
        type_value(page, "Stickiness", rho)
        expect(page).to_have_url(re.compile(f"rho={rho}"))
    page.go_back()
    expect(page.get_by_text("Catch the mole")).to_be_visible()


def test_on_a_phone_panels_stack_and_controls_are_in_the_page(visit):
    page = visit("learn?step=particles", width=390)
    page.get_by_text("Controls").click()
    expect(page.get_by_test_id("stMain").get_by_role("slider")).to_have_count(4)
    settle(page)
    widths = [area.bounding_box()["width"] for area in page.locator(".nsewdrag").all()]
    assert len(widths) == 3
    assert min(widths) > 250


def test_a_preset_leads_into_its_lesson(visit):
    page = visit()
    page.get_by_role("button", name="Try").click()
    page.get_by_text("Splitter").click()
    page.get_by_role("button", name="learn why").click()
    expect(page).to_have_url(re.compile(r"learn\?.*step=prior.*alpha_learn=100"))


def test_the_sandbox_takes_quick_clicks_undo_and_clear(visit):
    page = visit("learn?step=sandbox")

    def dots(count):
        expect(page.locator(".cm-counter")).to_have_text(f"Trial {count} of {count}")

    for x in (120, 125, 130, 340, 345, 350):
        panel(page, "Arena").click(position={"x": x, "y": 200 + x % 7})
    dots(6)
    assert float(page.locator(".cm-contexts b").inner_text()) == pytest.approx(2, abs=0.4)
    page.get_by_role("button", name="Undo").click()
    dots(5)
    panel(page, "Arena").click(position={"x": 250, "y": 100})
    dots(6)
    page.get_by_role("button", name="Clear").click()
    dots(0)
    page.get_by_role("button", name="Let the model draw").click()
    dots(60)
    expect(page.get_by_text("The model drew these simulated dots")).to_be_visible()


def test_a_challenge_is_met_and_the_planes_marker_moves_both_sliders(visit):
    page = visit("learn?step=sandbox&challenge=hopper")
    for turn in range(24):
        panel(page, "Arena").click(position={"x": 130 + 160 * (turn % 2), "y": 190 + turn % 7})
    expect(page.get_by_text("✓ Met")).to_be_visible()
    settle(page)
    box = panel(page, "The plane of α and ρ").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"] + box["height"] - 5, steps=4)
    expect(slider(page, "Stickiness")).to_have_attribute("aria-valuetext", "0")
    page.mouse.up()
    expect(page).to_have_url(re.compile("alpha_learn=100&rho_learn=0&"))


def test_an_uploaded_name_stays_text_and_a_long_subject_is_thinned(visit, write):
    name = "<img src=x onerror=alert(1)> **b** :smile: www.example.invalid"
    rows = "".join(f"{name},{trial // 50 % 7 / 10},{trial % 11 / 100}\n" for trial in range(2000))
    page = visit("data")
    page.locator("input[type=file]").set_input_files(write("subject,x,y\n" + rows))
    added = page.get_by_test_id("stAlertContentSuccess")
    assert added.inner_text().startswith(f"Read data.csv: {name[:60]}")
    assert added.locator("img, a, strong").count() == 0
    page.get_by_role("button", name="Explore").click()
    expect(page.locator(".cm-name b")).to_have_text(name)
    expect(page.locator(".cm-transport")).to_contain_text("Frames and matrix show 1 trial in 8")
    assert playhead(page) == 2000
    stranger = visit(page.url.split("/", 3)[3])
    expect(stranger.get_by_text("that data is not in this browser")).to_be_visible()


def test_a_bug_gets_an_apology_and_a_traceback_in_the_log(browser, capfd):
    broken = (
        "import contextmem.cli as cli, contextmem.spatial.ui.presets as presets;"
        "presets.choose_preset = lambda: int('a bug'); cli.main()"
    )
    with serve([sys.executable, "-c", broken, "--no-browser", "--port"]) as server:
        page = new_page(browser)
        page.goto(server.url)
        expect(page.get_by_text("not your mistake")).to_be_visible(timeout=60_000)
        assert "a bug" not in page.locator("body").inner_text()
        page.context.close()
    assert "a bug" in "".join(capfd.readouterr())


def test_each_step_opens_on_its_own_start(visit):
    page = visit("learn?step=trial")
    type_value(page, "Trial", "13")
    type_value(page, "Stickiness", "0.99")
    page.wait_for_url("**rho_learn=0.99**")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("they are resampled")).to_be_visible()
    type_value(page, "Particles", "1")
    expect(page.get_by_text("every particle carries on")).to_be_visible()
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page.get_by_text("they are resampled")).to_be_visible()


def test_a_phone_has_a_steps_slider_verdict_and_next_in_sight(visit):
    page = visit("learn", **PHONE)
    expect(page.locator(".stPlotlyChart")).to_be_in_viewport(ratio=0.3)
    page.get_by_role("button", name="Predict").click()
    page.get_by_text("Shorter").click()
    for part in (page.get_by_text("Not quite"), page.get_by_role("button", name="Next")):
        expect(part).to_be_in_viewport()
    expect(page.get_by_role("slider").first).to_be_in_viewport()
    expect(page.get_by_role("button", name="Download plot")).to_be_visible()


def test_the_sandbox_comes_back_after_undo_or_a_reload(visit):
    page = visit("learn?step=sandbox")
    for x in (150, 250):
        panel(page, "Arena").click(position={"x": x, "y": 200})
    for press, count in (
        (None, 2),
        ("Let the model draw", 60),
        ("Undo", 2),
        ("Clear", 0),
        ("Undo", 2),
    ):
        if press:
            page.get_by_role("button", name=press).click()
        expect(page.get_by_text(f"Trial {count} of {count}")).to_be_visible()
        settle(page)
    page.reload()
    expect(page.get_by_text("Trial 2 of 2")).to_be_visible()


def test_a_phones_menu_closes_once_a_page_is_chosen(visit):
    page = visit("", **PHONE)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Play", exact=True).click()
    page.wait_for_selector(".cm-game")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_a_trial_past_the_end_gets_a_notice_and_space_plays_after_typing(visit):
    page = visit("?at=900")
    expect(page.get_by_text("trial 900 is ignored")).to_be_visible()
    type_value(page, "Stickiness", "0.5")
    showing(page, "ρ 0.5")
    page.keyboard.press("Space")
    page.wait_for_selector(".cm-playing")
