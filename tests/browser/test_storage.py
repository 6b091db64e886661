"""What a browser keeps: confirmed only once stored, and sent only when needed."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_importing import OWN, drop, edit, see, wait_until_stored
from tests.browser.test_player import download
from tests.driving import serve, settle, showing

PUT = """(items) => new Promise((done) => {
  const opening = indexedDB.open("contextmem", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("items");
  opening.onsuccess = () => {
    const store = opening.result.transaction("items", "readwrite").objectStore("items");
    for (const [key, item] of Object.entries(items)) store.put(item, key);
    store.transaction.oncomplete = () => done();
  };
})"""


def large_file(path, seed):
    """About 13 MB."""
    rng = np.random.default_rng(seed)
    dots = rng.uniform(-0.6, 0.6, (150_000, 2))
    table = pd.DataFrame(np.hstack([dots, dots * 0.9]), columns=["x", "y", "x_resp", "y_resp"])
    table.insert(0, "subject", np.repeat([f"{path.stem}{n}" for n in range(300)], 500))
    table.to_csv(path, index=False)
    return path


def test_a_large_store_returns_and_sends_only_who_is_needed(visit, tmp_path):
    page = visit("data")
    for seed, group in enumerate("ab"):
        page.get_by_role("textbox", name="Add to the group").fill(group)
        page.keyboard.press("Enter")
        settle(page)
        drop(page, large_file(tmp_path / f"{group}.csv", seed))
        page.get_by_text(f"joined {group}").wait_for()
        page.reload()  # At once.
        see(page, f"{group} · 300 people")

    sent = []
    page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(len(frame)))
    )
    page.goto(page.url.split("data")[0] + "?subject=b/b299")
    showing(page, "b299")
    assert sum(sent) < 2e6
    page.goto(page.url.split("?")[0] + "data")
    page.get_by_role("button", name="Show everyone").last.click()
    saved = pd.read_csv(download(page, "CSV", tmp_path / "saved"))
    assert saved["x"].to_numpy() == pytest.approx(pd.read_csv(tmp_path / "b.csv")["x"], abs=1e-9)

    page.get_by_role("button", name="Rename or remove").last.click()
    page.get_by_role("combobox", name="What").click()
    page.get_by_role("option", name="The whole group").click()
    page.get_by_label("New name").fill("c")
    page.get_by_role("button", name="Rename", exact=True).click()
    page.wait_for_timeout(1500)
    page.reload()
    expect(page.get_by_text("· 300 people")).to_have_count(2)  # Under either name, but not split.

    page.get_by_role("button", name="Rename or remove").first.click()
    page.get_by_role("combobox", name="What").click()
    page.get_by_role("option", name="The whole group").click()
    page.get_by_role("button", name="Remove the whole group").click()
    expect(page.get_by_text("a · 300 people")).to_have_count(0)


def test_two_tabs_that_add_one_name_at_once_keep_both_people(visit, write, tmp_path):
    deaf = "BroadcastChannel.prototype.postMessage = () => {};"
    page = visit("data", before=lambda page: page.context.add_init_script(deaf))
    second = page.context.new_page()
    second.goto(page.url)
    settle(second)
    drop(page, write(OWN))
    see(page, "ann joined")
    drop(second, write(OWN.replace("0.5", "-0.5"), "other.csv"))
    see(second, "ann (2) joined")
    page.reload()
    rows = pd.read_csv(download(page, "CSV", tmp_path)).query("trial == 1")
    assert dict(zip(rows["subject"], rows["x"], strict=True)) == {"ann": 0.5, "ann (2)": -0.5}
    edit(page, "ann (2)")
    page.get_by_role("button", name="Remove ann (2)").click()
    wait_until_stored(page, "-0.5", present=False)
    see(page, "1 person")


def test_a_full_browser_is_never_said_to_have_stored_and_is_logged(visit, write, capfd):
    full = """const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...given) {
      if (!window.hasRoom) throw new Error("QuotaExceededError");
      return put.apply(this, given);
    };"""
    with serve() as server:
        page = visit(f"{server.url}/data", before=lambda page: page.add_init_script(full))
        drop(page, write(OWN))
        see(page, "it is not stored")
        expect(page.get_by_text("joined")).to_have_count(0)
        page.evaluate("window.hasRoom = true")
        drop(page, write(OWN))
        wait_until_stored(page, '"ann"')
        page.goto("about:blank")
    assert "QuotaExceededError" in "".join(capfd.readouterr())


def test_storage_is_asked_to_persist(visit, write):
    spy = "navigator.storage.persist = async () => (window.asked = true);"
    page = visit("data", before=lambda page: page.add_init_script(spy))
    drop(page, write(OWN))
    see(page, "ann joined")
    assert page.evaluate("window.asked")


def test_what_is_damaged_can_be_removed_and_spoils_nothing_else(visit, write):
    page = visit("data")
    drop(page, write(OWN))
    see(page, "ann joined")
    about = {"format": 1, "added": 1, "group": "My data", "name": "broken"}
    short = json.dumps(about | {"data": {"studied": [[0, 0]]}}, separators=(",", ":"))
    texts = {"dots/1": "{", "dots/2": short, "dots/3": 7}
    page.evaluate(PUT, {key: {"revision": key, "text": text} for key, text in texts.items()})
    page.reload()
    see(page, "My data · 1 person")
    page.get_by_role("button", name="Remove what cannot be read").click()
    wait_until_stored(page, "broken", present=False)
    wait_until_stored(page, '"ann"')


def test_a_passing_failure_to_read_is_not_taken_for_damage(visit, write):
    page = visit("data")
    drop(page, write(OWN))
    see(page, "ann joined")
    page.add_init_script("""const { get } = IDBObjectStore.prototype;
    let calls = 0;
    IDBObjectStore.prototype.get = function (key) {
      if (calls++ % 2 === 0) throw new Error("Connection lost");
      return get.call(this, key);
    };""")
    page.reload()
    expect(page.get_by_role("button", name="CSV")).to_be_visible()
    expect(page.get_by_text("damaged")).to_have_count(0)
