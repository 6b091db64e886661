"""The sliders, and the picture that follows them."""

import re
import time
from urllib.parse import urlparse

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_player import go_to, pixels, plays_past
from tests.driving import PHONE, hold, panel, playhead, serve, settle, showing, slider, type_value

PANELS = ["Similarity matrix", "Arena", "Why this dot?", "Prediction +5", "Timeline"]


def live(page, is_live=True):
    page.wait_for_selector(f".cm-player[data-live={str(is_live).lower()}]")


def test_every_panel_follows_before_the_release_and_stays_after_it(visit):
    page = visit("?at=120")
    before = [pixels(page, name) for name in PANELS]
    value = hold(page, "Concentration", 0.8)
    showing(page, f"α {value}, ρ 0.9, σx 0.1, 100 particles, seed 0, mean of 32 runs")
    assert "alpha=0.01&" in page.url
    during = [pixels(page, name) for name in PANELS]
    assert not any(map(np.array_equal, before, during))
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"alpha={value}&"))
    live(page, False)
    assert playhead(page) == 120
    assert all(map(np.array_equal, during, [pixels(page, name) for name in PANELS]))


def test_playback_goes_on_under_a_held_slider(visit):
    page = visit("?at=1")
    page.keyboard.press("Space")
    showing(page, f"ρ {hold(page, 'Stickiness', 0.3)},")
    plays_past(page, playhead(page) + 10)
    live(page)


def test_a_late_reply_or_page_never_replaces_a_newer_picture(visit):
    def slow_replies(socket):
        server = socket.connect_to_server()
        server.on_message(lambda reply: (time.sleep(0.15), socket.send(reply)))

    page = visit(before=lambda page: page.route_web_socket("**/live", slow_replies))
    page.evaluate("""() => {
      const player = document.querySelector(".cm-player");
      window.alphas = [];
      const note = () => alphas.push(+player.dataset.settings.match(/α ([^,]+)/)[1]);
      new MutationObserver(note).observe(player, { attributeFilter: ["data-settings"] });
    }""")
    for share in (0.3, 0.45, 0.6, 0.75, 0.9):
        value = hold(page, "Concentration", share)
        page.mouse.up()
        page.wait_for_timeout(60)
    expect(page).to_have_url(re.compile(f"alpha={value}&"))
    live(page, False)
    page.wait_for_timeout(500)
    alphas = page.evaluate("alphas")
    assert (alphas == sorted(alphas), alphas[-1]) == (True, float(value))


def test_memory_noise_stretches_the_models_arrows_only(visit):
    page = visit("?panel=arrows&sigma_x=0.02")

    def ink(name):
        return (np.ptp(pixels(page, name)[..., :3], axis=2) > 100).sum()

    model, person = ink("The model's recall"), ink("The person's recall")
    showing(page, f"σx {hold(page, 'Memory noise', 0.95)},")
    assert ink("The model's recall") > 2 * model
    assert ink("The person's recall") == person > 5000


def test_a_slider_lands_on_the_papers_value_and_takes_keys_and_typing(visit):
    page = visit("?rho=0.5")
    assert hold(page, "Stickiness", 0.765) == "0.9"
    page.mouse.up()
    type_value(page, "Stickiness ρ", "0,8765")
    showing(page, "ρ 0.8765")
    type_value(page, "Stickiness ρ", "1")
    expect(page.get_by_text("Type a number from 0 to 0.99.")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("textbox", name="Value of Stickiness").first).to_have_value("0.8765")
    page.keyboard.press("Tab")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("rho=0.9&"))
    assert playhead(page) == 200
    type_value(page, "Particles", "10,000")
    showing(page, "10,000 particles, seed 0, 1 run")
    expect(page.get_by_text("so the picture uses 1 run")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect(slider(page, "Particles")).to_have_attribute("aria-valuetext", "100")
    showing(page, "100 particles, seed 0, mean of 32 runs")


def test_without_the_socket_sliders_work_on_release(visit):
    page = visit(
        before=lambda page: page.route_web_socket("**/live", lambda socket: socket.close())
    )
    value = hold(page, "Concentration", 0.7)
    page.mouse.up()
    showing(page, f"α {value},")


@pytest.mark.parametrize("control", ["slider", "button"])
def test_the_first_move_after_a_restart_counts(visit, control):
    with serve() as server:
        page = visit(f"{server.url}/?rho=0.5&at=50")
        showing(page, "ρ 0.5")
    page.wait_for_selector(
        "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])"
    )
    with serve(port=urlparse(server.url).port):
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        settle(page)
        if control == "slider":
            showing(page, f"α {(value := hold(page, 'Concentration', 0.7))}, ρ 0.5")
            page.mouse.up()
            expect(page).to_have_url(re.compile(f"alpha={value}&rho=0.5&.*at=50"))
        else:
            page.get_by_role("button", name="Reset").click()
            showing(page, "ρ 0.9")
        page.goto("about:blank")


def test_b_follows_its_own_slider_and_can_copy_a(visit):
    page = visit("compare?view=pair&horizon=10")
    expect(page.locator(".cm-cloud").first).to_contain_text("+10")
    page.get_by_role("tab", name="Setting B").click()
    value = hold(page, "Stickiness", 0.1)
    showing(page, f"| simulated-1: α 100, ρ {value},")
    showing(page, "α 0.01, ρ 0.9")
    page.mouse.up()
    page.get_by_role("button", name="Copy A to B").click()
    showing(page, "| simulated-1: α 0.01, ρ 0.9")


def test_the_tour_follows_a_held_slider(visit):
    page = visit("learn")
    value = hold(page, "Memory noise", 0.9)
    expect(page.get_by_text(f"At σx {value},")).to_be_visible()


def test_on_a_phone_a_slider_and_the_picture_show_together(visit):
    page = visit(**PHONE)
    page.get_by_text("Controls").tap()
    page.wait_for_timeout(900)
    matrix = panel(page, "Similarity matrix").bounding_box()
    sheet = page.locator(".st-key-controls").bounding_box()
    assert 0 < matrix["y"] < matrix["y"] + matrix["height"] <= sheet["y"] + 1
    expect(slider(page, "Concentration")).to_be_in_viewport(ratio=1)
    slider(page, "Concentration").tap()
    expect(page).to_have_url(re.compile(r"alpha=0\.[23]"))


def test_after_a_click_on_a_control_the_keys_are_the_players(visit):
    page = visit()
    go_to(page, 50)
    value = hold(page, "Stickiness", 0.3)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    showing(page, f"ρ {value},")
    live(page, False)
    assert playhead(page) == 51
    for name in ("Reset", "Distance"):
        page.get_by_role("button", name=name).click()
        page.keyboard.press("Space")
        plays_past(page, playhead(page))
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Play (space)")).to_be_visible()


def test_the_address_keeps_the_trial_and_the_views_while_a_release_is_computed(visit):
    page = visit("?at=77&panel=distance&method=fearnhead")
    addresses = []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    type_value(page, "Particles", "10,000")
    type_value(page, "Concentration", "100")
    showing(page, "α 100, ρ 0.9, σx 0.1, 10,000 particles (Fearnhead), seed 0, 1 run")
    page.wait_for_url("**alpha=100&**")
    settle(page)
    assert addresses
    assert all("at=77" in each and "panel=distance" in each for each in addresses)
