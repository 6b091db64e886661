"""Timing the app in Chromium."""

import statistics
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.inputs import SIZES
from benchmarks.processes import peak_in
from tests.driving import new_page, panel, serve, settle, slider

# From the pointer's press to the frame after the page has changed.
STOPWATCH = """(selector) => {
  const read = () => [...document.querySelectorAll(selector)].map((node) =>
    node.dataset.settings ? node.dataset.settings + node.dataset.trial : node.innerHTML).join();
  window.timed = new Promise((done, fail) => {
    const before = read();
    setTimeout(() => fail(new Error("the page never changed")), 120000);
    addEventListener("pointerdown", () => {
      const start = performance.now();
      const check = () => {
        if (read() === before) return requestAnimationFrame(check);
        setTimeout(() => done((performance.now() - start) / 1000));
      };
      requestAnimationFrame(check);
    }, { once: true, capture: true });
  });
}"""
FIGURE = ".stPlotlyChart .plot, .stPlotlyChart .overplot"
# Address -> the control to change.
PAGES = {
    "explore": None,
    "compare?view=pair": None,
    "compare": "Memory noise",
    "paper": "Seed",
    "questions": "Seed",
}
FIXED_PAGES = {
    "learn?step=prior": "Concentration",
    "play": None,
    "data": None,
    "motor": "Stickiness",
    "motor?phenomenon=anterograde-interference": "Stickiness",
    "motor?phenomenon=memory-updating": "Stickiness",
}


def timed(page, selector, act):
    page.evaluate(STOPWATCH, selector)
    act()
    seconds = page.evaluate("window.timed")
    page.wait_for_timeout(250)
    return seconds


def move(page, label, share):
    box = slider(page, label).bounding_box()
    page.mouse.click(box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2)


def slider_time(
    page, selector, label="Concentration", shares=(0, 0.5, 0.1, 0.6, 0.3, 0.7, 0.4, 0.8, 1, 0.9)
):
    """The median over moves to values that are not yet cached."""
    return statistics.median(
        timed(page, selector, lambda s=share: move(page, label, s)) for share in shares
    )


@contextmanager
def visiting(browser, url):
    page = new_page(browser)
    page.set_default_timeout(600_000)
    start = time.perf_counter()
    page.goto(url.replace("/explore", "/"))
    page.wait_for_selector(".cm-player[data-trial], .cm-game, .stFileUploader, .cartesianlayer")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_function(
        "document.querySelectorAll('.stPlotlyChart').length === "
        "document.querySelectorAll('.cartesianlayer').length"
    )
    seconds = time.perf_counter() - start
    page.wait_for_timeout(500)
    yield page, seconds
    page.context.close()


def change(page, control):
    if control == "Seed":
        start = time.perf_counter()
        page.get_by_role("button", name="Increment").click()
        settle(page)
        return time.perf_counter() - start
    selector = ".cm-player" if page.locator(".cm-player").count() else FIGURE
    return slider_time(page, selector, control, (0.42, 0.88))


def page_rows(browser, folder):
    for size in SIZES:
        for address, control in (PAGES | FIXED_PAGES if size == "usual" else PAGES).items():
            with serve(CONTEXTMEM_DATA=folder / f"{size}.csv") as server:
                with visiting(browser, f"{server.url}/{address}") as (_, cold):
                    pass
                with visiting(browser, f"{server.url}/{address}") as (page, warm):
                    changed = change(page, control) if control else ""
                yield (
                    f"`{address}`",
                    size,
                    cold,
                    warm,
                    changed,
                    f"{peak_megabytes(server.pid):.0f} MB",
                )


def peak_megabytes(pid):
    return peak_in(Path(f"/proc/{pid}/status").read_text())


def frames_per_second(page):
    page.get_by_label("Speed").select_option("60")
    return page.evaluate("""async () => {
      const player = document.querySelector(".cm-player"), seen = new Set();
      player.querySelector(".cm-play").click();
      const start = performance.now();
      while (performance.now() - start < 3000) {
        await new Promise(requestAnimationFrame);
        seen.add(player.dataset.trial);
      }
      return seen.size / 3;
    }""")


def launch(browser, **environment):
    start = time.perf_counter()
    with serve(**environment) as server, visiting(browser, server.url):
        return time.perf_counter() - start - 0.5


def explore_rows(browser, folder):
    yield (
        "Launch to first picture, first time ever",
        launch(browser, NUMBA_CACHE_DIR=folder / "empty"),
    )
    launch(browser)
    yield "Launch to first picture", launch(browser)
    with serve(CONTEXTMEM_DATA=folder / "usual.csv") as server:
        with visiting(browser, server.url) as (page, _):
            yield "Playback", f"{frames_per_second(page):.0f} frames/s"
        with visiting(browser, f"{server.url}/learn?step=sandbox") as (page, _):
            clicks = [
                lambda x=x: panel(page, "Arena").click(position={"x": x, "y": 200})
                for x in range(100, 400, 30)
            ]
            yield (
                "Sandbox click to paint",
                statistics.median(timed(page, ".cm-player", click) for click in clicks),
            )
    with (
        serve(CONTEXTMEM_DATA=folder / "2,000 trials.csv") as server,
        visiting(browser, server.url) as (page, _),
    ):
        yield "Playback, 2,000 trials", f"{frames_per_second(page):.0f} frames/s"
    for seconds in (0, 15):  # By the second, the server has fitted the opening group.
        with (
            serve(CONTEXTMEM_DATA=folder / "usual.csv") as server,
            visiting(browser, server.url) as (page, _),
        ):
            page.wait_for_timeout(1000 * seconds)
            page.get_by_role("button", name="For the lab").click()
            start = time.perf_counter()
            page.get_by_text("Fit", exact=True).click()
            page.wait_for_selector(".st-key-stickiness .cartesianlayer")
            yield f"Fit's first figure, after {seconds} s on Explore", time.perf_counter() - start
    with serve(CONTEXTMEM_DATA=folder / "usual.csv") as server:
        for name in ("usual", "80 subjects"):
            with visiting(browser, f"{server.url}/data") as (page, _):
                start = time.perf_counter()
                page.locator("input[type=file]").set_input_files(folder / f"{name}.csv")
                page.get_by_role("button", name="Rename or remove").wait_for()
                yield f"Adding a file on Data, {name}", time.perf_counter() - start
