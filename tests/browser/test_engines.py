"""One journey through the app, in each of the three browser engines."""

import json
from contextlib import ExitStack

import pytest
from PIL import Image

import contextmem as cm
from benchmarks.class_delivery import simulated_game
from contextmem.spatial.playing import classes
from tests import driving, engines
from tests.conftest import REFERENCE, ROOT, unavailable

SETTINGS = "(document.querySelector('.cm-player')?.dataset.settings ?? '')"
PICTURE = "[...document.querySelectorAll('canvas')].map((each) => each.toDataURL()).join()"
PAGES = {
    "?subject=simulated-ring": ".cm-player[data-trial]",
    "learn": ".cartesianlayer",
    "play": ".cm-game button",
    "motor": ".cm-player[data-trial]",
    "compare": ".cartesianlayer",
    "compare?view=pair": ".cm-player[data-trial]",
    "paper": ".cartesianlayer",
    "questions": ".cartesianlayer",
    "data": "input[type=file]",
}


@pytest.fixture(scope="module")
def app(browser):
    """With the real subjects, where they are at hand."""
    real = REFERENCE / "robbins2014"
    with driving.serve(CONTEXTMEM_DATA=real if real.is_dir() else ROOT / "sample_data") as server:
        yield server.url


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def engine(request, browser, tmp_path):
    with ExitStack() as stack:
        if request.param == "chromium":
            page = driving.new_page(browser)
            stack.callback(page.context.close)
            yield engines.Chromium(page, tmp_path)
            return
        try:
            started = stack.enter_context(getattr(engines, request.param)(tmp_path))
        except engines.Missing as error:
            unavailable(str(error))
        yield started


def settle(engine, selector):
    engine.wait(f"Boolean(document.querySelector({selector!r}))")
    engine.wait("Boolean(document.querySelector('[data-test-script-state=notRunning]'))")
    assert not engine.errors()


def drag(engine, label, words):
    """The picture must be redrawn before the button is let go."""
    rail = f"{engine.find('.cm-slider', label)}?.querySelector('[type=range]')"
    engine.run(f"(window.before = {PICTURE}).length")
    start = engine.run(f"{rail}.getAttribute('aria-valuetext')")
    engine.act(engine.place(rail, 0.3), "down", engine.place(rail, 0.28), engine.place(rail, 0.26))
    value = engine.run(f"{rail}.getAttribute('aria-valuetext')")
    assert value != start
    engine.wait(f"{SETTINGS}.includes({words.format(value)!r})")
    engine.wait(f"{PICTURE} !== window.before")
    engine.act("up")


def test_the_journey(engine, app, simulated, tmp_path):
    engine.go(f"{app}/?panel=arrows")
    settle(engine, ".cm-player[data-trial]")
    drag(engine, "Concentration", "α {},")
    drag(engine, "Stickiness", "ρ {},")
    drag(engine, "Memory noise", "σx {},")
    drag(engine, "Particles", ", {} particles")
    engine.wait("location.search.includes('particles=') && !location.search.includes('=100&')")
    settle(engine, ".cm-player[data-live=false]")

    engine.click("button", "PNG")
    for _ in range(600):
        if saved := [path for path in tmp_path.rglob("*-trial-200.png") if is_whole(path)]:
            break
        engine.run("new Promise((done) => setTimeout(done, 50))")
    picture = Image.open(saved[0])
    assert picture.width == 3000
    assert len(picture.convert("RGB").getcolors(2**24)) > 500

    for path, selector in PAGES.items():
        engine.go(f"{app}/{path}")
        settle(engine, selector)

    engine.upload(ROOT / "sample_data" / "simulated-3.csv")
    engine.see("simulated-3 joined My data")
    engine.go(f"{app}/?subject=My+data/simulated-3")
    engine.wait(f"{SETTINGS}.startsWith('simulated-3')")

    # All of a class's game is given but its last dot, which is clicked.
    code, _ = classes.start()
    engine.go(f"{app}/play?class={code}")
    engine.click("button", "Join and play")
    key = f"localStorage['contextmem-game-{code}']"
    game = json.loads(engine.wait(key))
    *game["answers"], last = simulated_game(game["steps"], 1)["answers"]
    game["draft"] = last["dots"][:-1]
    engine.run(f"{key} = {json.dumps(json.dumps(game))}")
    engine.go(f"{app}/play?class={code}")
    engine.click("button", "Continue")
    engine.click("[data-phase=make]", share=0.75)
    engine.click("button", "Finish")
    engine.see("Your teacher has your game")
    (player,) = classes.players(code)
    assert json.loads(player.answers)[-1]["dots"][-1][0] == pytest.approx(0.5, abs=0.01)
    settle(engine, ".cm-moles canvas")

    cm.show(simulated["simulated-2"], n_runs=1, n_particles=10).save(tmp_path / "page.html")
    engine.go((tmp_path / "page.html").as_uri())
    engine.wait(f"{SETTINGS}.includes('ρ 0.9')")
    drag(engine, "Stickiness", "ρ {},")


def is_whole(png):
    return png.read_bytes()[-8:-4] == b"IEND"
