"""Starting the app on loopback, and using it in Chromium. The benchmarks share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent
# The first has no windows or tabs to draw, and so opens a page a third sooner.
NAMES = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PHONE = {"width": 390, "height": 780, "has_touch": True, "is_mobile": True}


class Server(NamedTuple):
    url: str
    pid: int


def streamlit_run(script):
    return [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        "--server.headless=true",
        "--server.port",
    ]


APP = streamlit_run(ROOT / "app.py")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    for _ in range(3000):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                break
        time.sleep(0.02)
    assert process.poll() is None, f"{process.args[0]} did not start"


@contextmanager
def serve(command=APP, cwd=ROOT, port=0, **environment):
    """`command` ends with the flag that takes the port."""
    port = port or free_port()
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    process = psutil.Popen([*command, str(port)], cwd=cwd, env=variables, stdout=subprocess.DEVNULL)
    try:
        wait_for_port(port, process)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        for each in [*process.children(), process]:  # It may be compiling ahead.
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def new_page(browser, width=1366, height=768, **options):
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(60_000)
    return page


def settle(page):
    """Wait until the page's script has run to its end."""
    page.wait_for_selector(".cm-player, .cm-game, .cm-moles, .stPlotlyChart, .stFileUploader")
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_selector("[data-test-script-state=notRunning]")


def slider(page, label):
    return page.get_by_role("slider", name=label).first


def hold(page, label, share):
    """Drag a slider to this share of its length without letting go, and return its value."""
    box = slider(page, label).bounding_box()
    left = box["x"] + 8
    middle = box["y"] + box["height"] / 2
    page.mouse.move(left + 0.98 * share * (box["width"] - 16), middle)
    page.mouse.down()
    page.mouse.move(left + share * (box["width"] - 16), middle, steps=3)
    return slider(page, label).get_attribute("aria-valuetext")


def type_value(page, label, text):
    field = page.get_by_role("textbox", name=f"Value of {label}").first
    field.fill(text)
    field.press("Enter")


def showing(page, words):
    page.wait_for_selector(f".cm-player[data-settings*='{words}']")


def playhead(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return int(page.get_attribute(".cm-player", "data-trial"))


def panel(page, label):
    return page.locator(f'canvas[aria-label="{label}"]').first
