"""Chromium, Firefox and WebKit behind one small interface, each from Debian's packages."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import requests

from tests import driving

PATIENCE_SECONDS = 90
# A component that fails shows an error box, and so does an error in Python.
ERRORS = "[data-testid=stException], [data-testid=stAlertContentError], .stErrorElement"


class Engine:
    """Each engine supplies `go`, `run`, `act` and `upload`. Files are saved in `downloads`."""

    def wait(self, expression):
        """The first value of this JavaScript that is true."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.run(expression)):
            assert time.monotonic() < deadline, (expression, self.run("document.body.innerText"))
            time.sleep(0.05)
        return value

    def see(self, words):
        self.wait(f"document.body.innerText.includes({words!r})")

    def find(self, selector, words=""):
        """JavaScript for the first such element on screen that has these words."""
        return (
            f"[...document.querySelectorAll({selector!r})]"
            f".find((each) => each.offsetWidth && each.textContent.includes({words!r}))"
        )

    def place(self, element, share=0.5):
        self.wait(f"Boolean({element})")
        self.run(f"{element}.scrollIntoView({{ block: 'nearest' }})")
        box = self.run(f"{element}.getBoundingClientRect().toJSON()")
        return round(box["x"] + share * box["width"]), round(box["y"] + box["height"] / 2)

    def click(self, selector, words="", share=0.5):
        self.act(self.place(self.find(selector, words), share), "down", "up")

    def errors(self):
        return self.run(f"[...document.querySelectorAll({ERRORS!r})].map((box) => box.innerText)")


class Chromium(Engine):
    def __init__(self, page, downloads):
        self.page = page
        self.go = page.goto
        self.run = page.evaluate
        page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))

    def act(self, *steps):
        for step in steps:
            if isinstance(step, str):
                getattr(self.page.mouse, step)()
            else:
                self.page.mouse.move(*step)

    def upload(self, path):
        self.page.locator("input[type=file]").set_input_files(path)


def _as_actions(steps):
    """WebDriver's form of places to move the mouse to, and of "down" and "up"."""
    actions = [
        {"type": f"pointer{step.title()}", "button": 0}
        if isinstance(step, str)
        else {"type": "pointerMove", "x": step[0], "y": step[1], "origin": "viewport"}
        for step in steps
    ]
    mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
    return {"actions": [mouse | {"actions": actions}]}


class Firefox(Engine):
    def __init__(self, marionette):
        self.marionette = marionette
        self.go = marionette.navigate

    def run(self, expression):
        return self.marionette.execute_script(f"return {expression}", sandbox=None)

    def act(self, *steps):
        self.marionette.actions.perform(_as_actions(steps)["actions"])

    def upload(self, path):
        self.marionette.find_element("css selector", "input[type=file]").send_keys(str(path))


class WebKit(Engine):
    def __init__(self, address, browser):
        self.address = f"{address}/session"
        self.http = requests.Session()
        self.http.trust_env = False
        options = {"webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation"]}}
        self.address += "/" + self.post("", capabilities={"alwaysMatch": options})["sessionId"]
        self.post("/window/rect", width=1366, height=860)

    def post(self, path, **content):
        reply = self.http.post(self.address + path, json=content, timeout=PATIENCE_SECONDS)
        assert reply.ok, reply.text
        return reply.json()["value"]

    def go(self, url):
        self.post("/url", url=url)

    def run(self, expression):
        return self.post("/execute/sync", script=f"return {expression}", args=[])

    def act(self, *steps):
        self.post("/actions", **_as_actions(steps))

    def upload(self, path):
        (field,) = self.post("/element", using="css selector", value="input[type=file]").values()
        self.post(f"/element/{field}/value", text=str(path))


class Missing(Exception):
    pass


def _program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise Missing(f"{names[0]} is not on the PATH")


@contextmanager
def _running(command, port, **environment):
    """A program that listens on this port. It is ended along with all that it has started."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, env=os.environ | environment, **quiet)
    try:
        driving.wait_for_port(port, process)
        yield
    finally:
        for each in [*process.children(recursive=True), process]:
            if each.is_running():
                each.terminate()
        process.wait()


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    port = driving.free_port()
    preferences = {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": repr(str(folder)),
        "browser.download.alwaysOpenPanel": "false",
        "network.dns.disabled": "true",  # So that it contacts nobody in the background.
    }
    (profile := folder / "profile").mkdir()
    lines = [f'user_pref("{name}", {value});\n' for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [_program("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote"]
    with _running([*command, "--profile", profile], port, HOME=str(folder)):
        marionette = Marionette("127.0.0.1", port)
        marionette.start_session()
        marionette.set_window_rect(width=1366, height=860)
        yield Firefox(marionette)
        marionette.delete_session()


@contextmanager
def webkit(folder):
    driver = [
        _program("xvfb-run"),
        "-a",
        "-s",
        "-screen 0 1400x900x24",
        _program("WebKitWebDriver"),
    ]
    browser = next(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))
    port = driving.free_port()
    environment = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "HOME": str(folder)}
    with _running([*driver, f"--port={port}"], port, **environment):
        yield WebKit(f"http://127.0.0.1:{port}", browser)
