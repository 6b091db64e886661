"""Getting ready from launch."""

import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from contextmem import precompile
from contextmem.coin.figures import scenes
from contextmem.core.compiled import being_compiled
from tests.conftest import ROOT
from tests.ui.pages import open_page

pytestmark = pytest.mark.slow

# Prints the kernels that visitors need, but that the launch left for them to compile.
AFTER_A_LAUNCH = """
import gc
from numba.extending import is_jitted
from contextmem import precompile
from tests.ui.pages import open_page

def signatures():
    return {(each.__name__, len(each.signatures)) for each in filter(is_jitted, gc.get_objects())}

precompile.FIRST_PAGE_SECONDS = 0
precompile._readouts()
precompile.warm_up()
ready = signatures()
for page in ("explore", "motor", "questions", "learn"):
    open_page(page)
open_page("questions", subject="simulated-ring")
print("left:", *(name for name, count in signatures() - ready if count))
"""


def test_a_launch_leaves_nothing_for_a_visitor_to_compile():
    printed = subprocess.check_output([sys.executable, "-c", AFTER_A_LAUNCH], cwd=ROOT, text=True)
    assert printed.split() == ["left:"]


def test_a_page_waits_for_the_process_that_is_compiling_its_model(monkeypatch):
    waiting_for = []
    simulation = scenes.simulation

    def noting(*arguments):
        waiting_for.extend(being_compiled)
        return simulation(*arguments)

    open_page("motor", runs="1")
    monkeypatch.setattr(scenes, "simulation", noting)
    being_compiled.add("contextmem.coin")
    threading.Timer(1, being_compiled.clear).start()
    assert not open_page("motor", runs="1", seed="8675").error
    assert not waiting_for


def test_a_model_left_uncompiled_goes_to_another_process_which_may_hang(monkeypatch):
    started = []

    def hanging(command, timeout, **_):
        started.append((command[-1], set(being_compiled)))
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(precompile, "FIRST_PAGE_SECONDS", 0)
    monkeypatch.setattr(precompile, "is_missing", lambda each: "coin" in each.__module__)
    monkeypatch.setattr(
        precompile, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": hanging})
    )
    precompile.start_helpers()
    precompile.warm_up()
    assert started == [("contextmem.coin", {"contextmem.coin"})]
    assert not being_compiled
