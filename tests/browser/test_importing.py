"""Adding data, and finding it again."""

from urllib.parse import urlparse

import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_player import download
from tests.driving import serve, settle, showing

OWN = "subject,trial,x,y,x_resp,y_resp\nann,1,0.5,0.2,0.4,0.1\nann,2,0.1,0.7,0.2,0.6\n"
PIXELS = "TargetX,TargetY\n400,300\n600,300\n200,300\n400,100\n400,500\n"
STORED = """() => new Promise((done) => {
  indexedDB.open("contextmem").onsuccess = ({ target }) => {
    const all = target.result.transaction("items").objectStore("items").getAll();
    all.onsuccess = () => done(all.result.map((item) => item.text).join());
  };
})"""


def drop(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)


def see(page, words):
    expect(page.get_by_text(words).first).to_be_visible()


def edit(page, what):
    page.get_by_role("button", name="Rename or remove").first.click()
    page.get_by_role("combobox", name="What").click()
    page.get_by_role("option", name=what).click()
    settle(page)


def wait_until_stored(page, words, present=True):
    for _ in range(300):
        if (words in page.evaluate(STORED)) == present:
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"{words} is {'not ' * present}in the browser's store")


def test_every_file_of_a_batch_ends_in_sight_and_the_mapping_is_remembered(visit, write, tmp_path):
    page = visit("data")
    bad = write(PIXELS.replace("600", "oops"), "bad.csv")
    drop(
        page,
        bad,
        write(OWN, "own.csv"),
        write(PIXELS, "bea.csv"),
        write("", "empty.csv"),
        write(OWN, "again.csv"),
    )
    see(page, "Read own.csv: ann joined My data")
    see(page, "Refused empty.csv")
    see(page, "skipped ann, whose data is already here")
    expect(page.get_by_text("--centre")).to_have_count(0)
    expect(page.get_by_label("Radius")).to_have_attribute("placeholder", "200 or more")
    expect(page.get_by_role("button", name="Add 0 files")).to_be_disabled()
    page.get_by_label("Radius").fill("400")
    page.keyboard.press("Enter")
    see(page, "row 3, column 'TargetX'")
    settle(page)
    page.get_by_role("button", name="Skip this file").first.click()
    see(page, "Refused bad.csv: bad.csv, row 3")
    expect(page.get_by_label("Radius")).to_have_value("400")
    page.get_by_role("button", name="Add 1 file").click()
    see(page, "bea joined My data")
    wait_until_stored(page, '"bea"')

    page.reload()
    rows = pd.read_csv(download(page, "CSV", tmp_path))
    assert list(rows["x"]) == [0.5, 0.1, 0, 0.5, -0.5, 0, 0]
    drop(page, write(PIXELS.replace("600", "500"), "cy.csv"))
    expect(page.get_by_label("Radius")).to_have_value("400")


def test_uploads_survive_a_restart_and_reach_a_second_tab_until_removed(visit, write):
    with serve() as server:
        page = visit(f"{server.url}/data")
        drop(page, write(OWN))
        wait_until_stored(page, '"ann"')
        page.get_by_role("button", name="Explore").click()
        showing(page, "ann")
        settle(page)
        link = page.url
        page.goto("about:blank")
    with serve(port=urlparse(server.url).port):
        page.goto(link)
        showing(page, "ann")
        stranger = visit(link)
        see(stranger, "that data is not in this browser")
        second = page.context.new_page()
        second.goto(f"{server.url}/data")
        edit(second, "The whole group")
        second.get_by_label("New name").fill("Pilot")
        second.get_by_role("button", name="Rename", exact=True).click()
        wait_until_stored(page, '"Pilot"')
        settle(second)
        expect(second.get_by_role("textbox", name="Add to the group")).to_have_value("Pilot")
        edit(second, "ann")
        second.get_by_role("button", name="Remove ann").click()
        wait_until_stored(page, '"ann"', present=False)
        showing(page, "simulated-1")
        for each in (page, second, stranger):
            each.goto("about:blank")


def test_a_browser_that_will_not_store_says_so_and_still_works(visit, write):
    refuse = "indexedDB.open = () => { throw new DOMException('denied', 'SecurityError'); };"
    page = visit("data", before=lambda page: page.add_init_script(refuse))
    drop(page, write(OWN))
    see(page, "This browser is not storing your data")
    page.get_by_role("button", name="Paper").click()
    see(page, "the group “My data” (1 subject): ann")


def test_reaches_come_in_the_same_way(visit, write):
    page = visit("data?task=reaches")
    rows = "".join(f"{n},{30 * (n > 5)},{-2 * n},{-n}\n" for n in range(1, 21))
    drop(page, write("trial,rotation,p1,p2\n" + rows))
    page.get_by_role("button", name="Add 1 file").click()
    see(page, "p1, p2 joined My data")
    page.get_by_role("button", name="Fit COIN").click()
    see(page, "In the group “My data”: p1, p2")
