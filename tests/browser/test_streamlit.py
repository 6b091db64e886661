"""What the app relies on in Streamlit, beyond its documented interface."""

import re
import struct
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from contextmem.plotting.assets import WEB, streamlit_selectors
from contextmem.spatial.playing import classes
from tests.browser.test_class import class_of, press
from tests.browser.test_importing import PIXELS, drop, edit, see, wait_until_stored
from tests.driving import serve, settle

# Notes each selector that ever matches, however briefly.
WATCH = """(selectors) => {
  window.met = new Set();
  const look = () => {
    for (const each of selectors) if (document.querySelector(each)) met.add(each);
  };
  const anything = { childList: true, subtree: true, attributes: true };
  new MutationObserver(look).observe(document, anything);
  look();
}"""


def test_only_one_file_knows_streamlits_markup():
    sources = [*WEB.rglob("*.js"), *WEB.rglob("*.css"), *WEB.parent.parent.rglob("*.py")]
    knowing = [
        path for path in sources if re.search(r"data-test|\.st[A-Z]", path.read_text("utf-8"))
    ]
    assert knowing == [WEB / "streamlit.js"]


def test_every_selector_still_finds_something(visit):
    selectors = set(streamlit_selectors().values())
    assert len(selectors) == (WEB / "streamlit.js").read_text().count("const ST_")
    with serve() as server:
        page = visit(f"{server.url}/play?teacher={classes.start()[1]}")
        page.get_by_alt_text("QR code").wait_for()
        page.evaluate(WATCH, list(selectors))
        page.get_by_text("Manage the class").click()
        page.get_by_role("link", name="Learn", exact=True).click()
        page.wait_for_selector(".cartesianlayer")
        page.set_viewport_size({"width": 390, "height": 780})
        page.get_by_test_id("stSidebarNavLink").first.wait_for(state="attached")
    page.get_by_role("dialog").wait_for()
    assert set(page.evaluate("[...met]")) == selectors
    page.goto("about:blank")


def test_a_huge_live_message_is_refused_from_its_header_alone(server):
    with connect(f"ws://{urlparse(server.url).netloc}/live", proxy=None) as socket:
        socket.socket.sendall(struct.pack("!BBQ4x", 0x81, 0xFF, 26_000_000))
        with pytest.raises(ConnectionClosed, match="1009"):
            socket.recv(30)


def test_a_button_that_a_rerun_has_replaced_still_saves_its_file(visit):
    held = []
    page_sockets = []

    def delay_on_demand(socket):
        page_sockets.append(socket)
        socket.connect_to_server().on_message(
            lambda message: held.append(message) if held else socket.send(message)
        )

    page = visit("questions", lambda page: page.route_web_socket("**/stream", delay_on_demand))
    held.append(b"")
    page.get_by_text("SVG", exact=True).click()
    while not any(
        ForwardMsg.FromString(each).WhichOneof("type") == "script_finished" for each in held
    ):
        page.wait_for_timeout(100)
    with page.expect_download() as started:
        page.get_by_role("button", name="Fits (CSV)").click()
        late = held[1:]
        held.clear()
        for message in late:
            page_sockets[0].send(message)
    assert started.value.path().read_text().startswith("subject,rho,")


def test_a_file_that_has_been_made_outlasts_other_runs(visit):
    page = visit("questions")
    with page.expect_download() as started:
        page.get_by_role("button", name="Fits (CSV)").click()
    made = started.value.path().read_bytes()
    for _ in range(2):
        visit("data")
    assert page.request.get(started.value.url).body() == made


def jostle(socket):
    """Follow each click at once with another rerun, as the app's own browser parts may."""
    server = socket.connect_to_server()

    def forward(message):
        server.send(message)
        again = BackMsg.FromString(message)
        widgets = again.rerun_script.widget_states.widgets
        if clicks := [each for each in widgets if each.trigger_value]:
            widgets.remove(*clicks)
            for _ in range(20):
                server.send(again.SerializeToString())

    socket.on_message(forward)


def test_no_click_is_lost_to_the_reruns_that_follow_it(visit, server, write):
    page = visit("data", lambda page: page.route_web_socket("**/stream", jostle))
    drop(page, write("x,y,mood\n0.1,0.2,calm\n0.3,0.1,calm\n", "ann.csv"), write(PIXELS, "bea.csv"))
    press(page, "Add 1 file")
    see(page, "ann joined My data")
    press(page, "Skip this file")
    expect(page.get_by_text("Which column is which")).to_have_count(0)
    edit(page, "The whole group")
    page.get_by_label("New name").fill("Monday")
    page.get_by_role("button", name="Rename", exact=True).click()
    wait_until_stored(page, "Monday")

    page.goto(f"{server.url}/play?teacher={class_of(3)[1]}")
    press(page, "Reveal")
    see(page, "Latecomers")
    press(page, "Analyse as a group")
    wait_until_stored(page, "Player 3")

    page.goto(server.url)
    press(page, "Use this person's ρ")
    page.wait_for_url("**fitted=**")


def test_a_slow_double_click_does_not_press_the_next_button(visit, write):
    page = visit("data")
    drop(page, *(write(PIXELS, f"{name}.csv") for name in "abc"))
    skips = page.get_by_role("button", name="Skip this file")
    expect(skips).to_have_count(3)
    settle(page)
    skips.first.click()
    expect(skips).to_have_count(2)
    settle(page)
    skips.first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(500)
    settle(page)
    assert skips.count() == 2


def test_the_page_never_relies_on_a_message_that_the_browser_may_have_dropped(visit):
    heard = []

    def listen(socket):
        if socket.url.endswith("/stream"):
            socket.on("framereceived", lambda frame: heard.append(ForwardMsg.FromString(frame)))

    visit("", lambda page: page.on("websocket", listen))
    assert max(each.ByteSize() for each in heard) > 100_000
    assert not any(each.metadata.cacheable for each in heard)


def test_plotly_is_loaded_as_the_pointer_heads_for_another_page(visit):
    page = visit("play")
    page.get_by_role("button", name="For the lab").hover()
    page.wait_for_function(
        "performance.getEntriesByType('resource').some(({ name }) => name.includes('PlotlyChart'))"
    )
