"""A real experiment on a ring, from the upload to the fit."""

import re

import pandas as pd
from playwright.sync_api import expect

import contextmem as cm
from contextmem.spatial.data.writing import subjects_as_csv
from tests.browser.test_importing import drop, see
from tests.browser.test_player import download
from tests.driving import hold, panel, settle, showing, slider


def choose(page, label, option):
    menu = page.get_by_role("combobox", name=label, exact=True)
    menu.evaluate("(menu) => menu.scrollIntoView({ block: 'center' })")  # Scrolling closes it.
    page.wait_for_timeout(300)
    menu.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def test_orientations_are_mapped_explored_exported_and_fitted(visit, reference, tmp_path):
    page = visit("data")
    drop(page, reference / "line_and_ring" / "orientations.csv")
    see(page, "Enter the ring's period")
    settle(page)
    choose(page, "Subject", "obs")
    choose(page, "Episode", "block")
    page.get_by_label("Period").fill("180")
    page.keyboard.press("Enter")
    see(page, "is ready, with 4 people")
    settle(page)
    page.get_by_role("button", name="Add 1 file").click()
    see(page, "joined My data")
    page.reload()
    settle(page)
    assert pd.read_csv(download(page, "CSV", tmp_path))["value"][0] == 114

    page.get_by_role("button", name="Explore").click()
    showing(page, "Subject 1")
    settle(page)
    expect(page.locator(".cm-clouds")).to_be_hidden()
    before = panel(page, "Arena").screenshot()
    showing(page, f"α {hold(page, 'Concentration', 0.9)},")
    page.wait_for_function(
        "!document.querySelector('.cm-player').dataset.settings.includes('catching')"
    )
    page.wait_for_timeout(300)
    assert panel(page, "Arena").screenshot() != before
    page.mouse.up()
    page.wait_for_url(re.compile("alpha=(?!0.01)"))
    query = page.url.split("?")[1]
    app = page.url.split("?")[0]
    page.goto(f"{app}paper?{query}")
    see(page, "The paper is about dots in a circle")
    page.goto(f"{app}questions?{query}")
    see(page, "These data do not show that it does")


def test_the_context_size_follows_the_space_until_it_is_set(visit):
    page = visit("?subject=simulated-line")
    page.get_by_text("More", exact=True).click()
    size = slider(page, "Context size")
    expect(size).to_have_attribute("aria-valuetext", "0.06")
    choose(page, "Subject", "simulated-1")
    expect(size).to_have_attribute("aria-valuetext", "0.04338")
    assert "context_size" not in page.url
    size.scroll_into_view_if_needed()
    value = hold(page, "Context size", 0.9)
    page.mouse.up()
    showing(page, f"context size {value}")
    page.wait_for_url(f"**context_size={value}**")


def test_two_groups_are_compared_on_fit(visit, simulated, write):
    page = visit("data")
    drop(page, write(subjects_as_csv(cm.simulate(simulated["simulated-1"], 4, rho=0.3).values())))
    see(page, "joined My data")
    page.get_by_role("button", name="Fit").click()
    see(page, "point to α")
    settle(page)
    choose(page, "Compare with", "the 8 simulated subjects")
    see(page, "That counts 4 people in")
    page.reload()
    see(page, "That counts 4 people in")
    see(page, "each of two groups needs")
