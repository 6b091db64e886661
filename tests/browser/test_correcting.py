"""Questions in the form, and groups that can be corrected."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_importing import OWN, drop, edit, see, wait_until_stored
from tests.browser.test_motor import choose
from tests.browser.test_player import download
from tests.coin.test_reaches import experiment
from tests.driving import settle
from tests.spatial.test_questions_of_reading import IS_DOT, ONE, POSITIONS, ROWS, other_predictions


def press(page, name):
    settle(page)
    page.get_by_role("button", name=name, exact=True).click()


def test_an_unknown_column_brings_the_form_and_an_empty_menu_settles_nothing(visit, write):
    page = visit("data")
    drop(page, write(ROWS.rename(columns={"subject": "vp"}).assign(rt=1).to_csv(index=False)))
    see(page, "Not used: vp, rt.")
    see(page, "may tell people apart")
    choose(page, "Subject", "vp")
    see(page, "is ready, with 3 people")
    press(page, "Add 1 file")
    see(page, "simulated-2, simulated-5, simulated-7 joined My data")


def test_a_corrected_file_replaces_its_person_and_that_can_be_undone(visit, write, tmp_path):
    def stored():
        settle(page)
        return pd.read_csv(download(page, "CSV", tmp_path))["x_resp"].tolist()

    page = visit("data")
    drop(page, write(ONE[IS_DOT[ONE.index]].to_csv(index=False)))
    see(page, "joined")
    drop(
        page, write(ONE.query("horizon > 0").drop(columns=["x", "y"]).to_csv(index=False), "p.csv")
    )
    see(page, "added 85 predictions to simulated-2")
    drop(page, write(other_predictions(ONE).to_csv(index=False), "mended.csv"))
    see(page, "another version of the data of simulated-2")
    page.get_by_text("Replace the earlier version").click()
    press(page, "Add 1 file")
    see(page, "updated simulated-2 in My data")
    assert stored() == other_predictions(ONE)["x_resp"].tolist()
    press(page, "Undo this addition")
    wait_until_stored(page, "0.123,", present=False)
    assert stored() == ONE["x_resp"].tolist()


def test_a_typed_name_counts_and_no_file_vanishes(visit, write):
    page = visit("data")
    page.get_by_role("textbox", name="Add to the group").fill("Pilot")
    drop(
        page, write(b"\xd0\xcf\x11\xe0", "old.xls"), write(OWN), write("0" * 22_000_000, "big.csv")
    )
    see(page, "ann joined Pilot")
    see(page, "Refused old.xls: save it as")
    see(page, "Refused big.csv: it is larger than")
    press(page, "Undo this addition")
    wait_until_stored(page, "ann", present=False)


def test_groups_come_from_a_column_and_stay_chosen_when_renamed(visit, write):
    page = visit("data")
    drop(page, write(ONE.assign(condition="fast").to_csv(index=False)))
    press(page, "Add 1 file")
    see(page, "joined My data: fast")
    press(page, "Fit")
    see(page, "the group “My data: fast”")
    page.wait_for_selector(".cartesianlayer")
    settle(page)
    page.go_back()
    edit(page, "The whole group")
    page.get_by_label("New name").fill("Pilot")
    press(page, "Rename")
    wait_until_stored(page, "Pilot")
    page.get_by_role("button", name="For the lab").click()
    page.locator("a[href$=questions]").click()
    see(page, "the group “Pilot”")


def test_a_remembered_circle_is_checked_against_the_next_screen(visit, write):
    def in_pixels(rows, radius):
        pixels = rows.assign(**{name: rows[name] * radius for name in POSITIONS})
        return pixels.to_csv(index=False)

    page = visit("data")
    drop(page, write(in_pixels(ONE, 400)))
    page.get_by_label("Radius").fill("400")
    page.keyboard.press("Enter")
    press(page, "Add 1 file")
    see(page, "joined")
    drop(page, write(in_pixels(ROWS[ROWS["subject"] == "simulated-5"], 440)))
    see(page, "are remembered from before, but they do not fit")
    expect(page.get_by_role("button", name="Add 0 files")).to_be_disabled()


def test_the_values_that_mean_no_feedback_are_ticked(visit, write, tmp_path):
    table = experiment()
    table["feedback_off"] = (table["trial"] > 40).astype(int)
    page = visit("data?task=reaches")
    drop(page, write(table.to_csv(index=False)))
    see(page, "Say which of those mean no feedback")
    press(page, "1")
    press(page, "Add 1 file")
    see(page, "joined")
    settle(page)
    saved = pd.read_csv(download(page, "CSV", tmp_path))
    assert saved["perturbation"].isna().tolist() == (table["trial"] > 40).tolist()


def test_paper_knows_the_authors_files(visit, reference):
    page = visit("data")
    drop(page, *sorted((reference / "robbins2014").glob("*.csv")))
    see(page, "added 680 predictions")
    page.reload()
    press(page, "Paper")
    see(page, "the group “My data” (8 subjects)")
    expect(page.get_by_text("no replication")).to_have_count(0)
