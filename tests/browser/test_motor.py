"""COIN in the player."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from contextmem.coin.model.two_rate import two_rate
from tests.browser.test_importing import drop, see
from tests.browser.test_player import download, pixels
from tests.driving import PHONE, hold, settle, showing, type_value

FINISHED = "mean of 20 runs"


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def test_the_picture_follows_a_drag_and_fills_in_at_rest(visit):
    page = visit("motor")
    showing(page, FINISHED)
    settle(page)
    assert page.locator(".cm-transport").bounding_box()["y"] < 600
    before = pixels(page, "Timeline")
    value = hold(page, "Stickiness", 0.8)
    showing(page, f"ρ {value}, γ 0.1, α 8.955, retention 0.943, seed 0, {FINISHED}")
    assert "coin_rho=0.2501" in page.url
    held = pixels(page, "Timeline")
    assert not np.array_equal(before, held)
    page.mouse.up()
    page.wait_for_selector(".cm-player[data-live=false]")
    showing(page, FINISHED)
    assert np.array_equal(held, pixels(page, "Timeline"))


def test_changing_ones_mind_keeps_each_schedule_and_reset_clears_everything(visit):
    edit = "spontaneous-recovery_phases_1=20x0%2C30x1%2C10xR"
    page = visit(f"motor?{edit}&runs=7&seed=3&overlay=decisive")
    showing(page, "(edited)")
    choose(page, "Phenomenon", "Anterograde interference")
    showing(page, "Anterograde")
    choose(page, "Phenomenon", "Spontaneous recovery")
    showing(page, "(edited)")
    settle(page)
    page.wait_for_url(f"**{edit}**")
    see(page, "Trial 60 of 60")
    page.get_by_role("button", name="Reset").click()
    showing(page, f"seed 0, {FINISHED}")
    see(page, "Trial 200 of 340")
    page.wait_for_url("**overlay=none**")
    assert "phases" not in page.url


def test_the_note_about_one_participant_goes_when_a_slider_moves(visit):
    page = visit("motor?phenomenon=memory-updating&runs=2")
    see(page, "one participant's of 24")
    type_value(page, "Retention", "0.8")
    expect(page.get_by_text("one participant's of 24")).to_have_count(0)


def test_a_phone_saves_a_picture_named_for_its_phenomenon(visit):
    page = visit("motor?phenomenon=savings", **PHONE)
    page.wait_for_selector(".cm-player[data-trial='365']")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save this view as a PNG").click()
    assert saved.value.suggested_filename == "savings-trial-365.png"


def test_a_fit_can_be_cancelled_moves_the_sliders_and_outlives_a_reload(visit, write, tmp_path):
    sizes = np.repeat([0, 1, -1, np.nan], [10, 60, 6, 24])
    rng = np.random.default_rng(0)
    people = [
        pd.DataFrame({"subject": name, "perturbation": sizes}).assign(
            adaptation=rng.normal(two_rate(sizes), 0.05)
        )
        for name in ("ann", "bea")
    ]
    page = visit("data?task=reaches")
    drop(page, write(pd.concat(people).to_csv(index=False)))
    page.get_by_role("button", name="Fit COIN").click()
    showing(page, "The mean of 2")
    page.get_by_role("button", name="Fit both models").click()
    expect(page.get_by_text("Both curves are fitted")).to_be_visible(timeout=90_000)
    choose(page, "Person", "ann")
    see(page, "Neither model is fitted yet")
    page.wait_for_url(lambda url: "person=ann" in url and "fit=" not in url)
    choose(page, "Person", "The group's mean")
    showing(page, "The mean of 2")
    page.get_by_role("button", name="Reset").click()
    settle(page)
    page.get_by_role("button", name="Fit everyone").click()
    page.get_by_role("button", name="Cancel the fit").click()
    page.get_by_role("button", name="Fit everyone").wait_for()

    page.get_by_role("button", name="Fit everyone").click()
    expect(page.get_by_text("Over 2 people")).to_be_visible(timeout=90_000)
    see(page, "Both curves are fitted")
    saved = download(page, "Fit (CSV)", tmp_path)
    assert saved.name.startswith("My-") and "mean-of-2" in saved.name
    assert pd.read_csv(saved)["seed"].tolist() == [0]
    type_value(page, "Retention", "0.6")
    page.wait_for_url("**own_mu_a=0.6&**")
    page.reload()
    see(page, "Over 2 people")
    showing(page, "retention 0.6,")
