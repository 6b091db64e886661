"""The app must run from an installed copy, in a folder of its own."""

import subprocess
import sys

import pytest

from tests import driving
from tests.browser.test_pages import navigate
from tests.conftest import ROOT, unavailable

PIP = [sys.executable, "-m", "pip", "-q"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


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
    subprocess.run([*PIP, "install", *ALONE, "--target", site, source], check=True)
    empty.mkdir()

    data = write("a,b\n5,0\n0,5\n", "mine.csv")
    options = ["--data", data, "--columns", "x=a,y=b", "--radius", "10"] * (route == "git")
    command = [site / "bin" / "contextmem", *options, "--no-browser", "--port"]
    with driving.serve(command, empty, PYTHONPATH=site) as server:
        page = visit(server.url)
        driving.showing(page, "mine" if options else "simulated-1")
        navigate(page, "Play")
        page.get_by_text("Catch the mole").wait_for()
        page.goto("about:blank")
    assert list(site.rglob("*.nbi")), "the installed copy was not the one that ran"
    assert not list(empty.iterdir())
