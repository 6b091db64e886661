"""The app must run from an installed copy, in a folder of its own."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests import driving
from tests.browser.test_pages import navigate
from tests.conftest import ROOT, unavailable

PIP = [sys.executable, "-m", "pip", "-q"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]
PLACEHOLDER_HEIGHT = """parseFloat(getComputedStyle(
  document.querySelector("[data-testid=stMainBlockContainer]"), "::after").height)"""


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_elsewhere(visit, tmp_path, write, route):
    if route == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "-w", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        unavailable("this is not a git clone")
    site = tmp_path / "site"
    empty = tmp_path / "empty"
    subprocess.run([*PIP, "install", *ALONE, "--no-compile", "--target", site, source], check=True)
    empty.mkdir()

    data = write("a,b\n5,0\n0,5\n", "mine.csv")
    options = ["--data", data, "--columns", "x=a,y=b", "--radius", "10"] * (route == "git")
    command = [site / "bin" / "contextmem", *options, "--no-browser", "--port"]
    with driving.serve(command, empty, PYTHONPATH=site) as server:
        page = visit(server.url)
        subject = page.get_by_role("combobox", name="Subject")
        expect(subject).to_have_value("mine" if options else "simulated-1")
        if route == "wheel":  # This is a first launch, so the picture's place is held for a while.
            page.get_by_text("Compiling the model").wait_for()
            assert page.evaluate(PLACEHOLDER_HEIGHT) > 400
            driving.showing(page, "simulated-1")
        navigate(page, "Play")
        page.get_by_text("Catch the mole").wait_for()
        page.goto("about:blank")
    assert list(site.rglob("__pycache__")), "the installed copy was not the one that ran"
    assert not list(empty.iterdir())
