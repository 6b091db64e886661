"""Timing a drag in Chromium: `python -m benchmarks drag`."""

from tests.driving import new_page, serve, settle, slider

# The thumb moves on every frame, to and fro, away from the paper's mark where it would snap.
DRAG = """async (range, [seconds, last]) => {
  const player = document.querySelector(".cm-player");
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise((done) => setTimeout(() => done(performance.now())));
  const symbol = range.labels[0].textContent.split(" ").at(-1).replace(")", "");
  const shown = () => player.dataset.settings.match(new RegExp(` ${symbol} ([^,]+)`))[1];
  const movedAt = new Map();
  const waits = [];
  const runs = [];
  const watch = new MutationObserver(async () => {
    const at = movedAt.get(shown());
    if (!movedAt.delete(shown())) return;
    runs.push(Number(player.dataset.settings.match(/(\\d+) runs?/)[1]));
    waits.push((await painted()) - at);
  });
  watch.observe(player, { attributeFilter: ["data-settings"] });
  const move = (stop) => {
    range.value = stop;
    range.dispatchEvent(new Event("input"));
    movedAt.set(range.getAttribute("aria-valuetext"), performance.now());
  };
  const start = await frame();
  for (let step = 0; (await frame()) - start < 1000 * seconds; step++)
    move(15 + Math.abs(((2 * step) % 440) - 220));
  watch.disconnect();
  move(last);
  const released = performance.now();
  range.dispatchEvent(new Event("change"));
  const value = range.getAttribute("aria-valuetext");
  while (player.dataset.live === "true" || shown() !== value) await frame();
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  const whole = (await painted()) - released;
  return [waits.length / seconds, median(waits) / 1000, median(runs), whole / 1000];
}"""
CASES = [
    ("α", "usual", "", "Concentration"),
    ("ρ", "usual", "", "Stickiness"),
    ("σx, with all the arrows", "usual", "?panel=arrows", "Memory noise"),
    ("α, while playing", "usual", "?at=1", "Concentration"),
    ("α, in A against B", "usual", "compare?view=pair", "Concentration"),
    ("α, on a demonstration", "usual", "?subject=simulated-demo-alpha", "Concentration"),
    ("α, with 10,000 particles", "usual", "?particles=10000", "Concentration"),
    ("α, with 2,000 trials", "2,000 trials", "", "Concentration"),
    ("COIN's ρ, on spontaneous recovery", "usual", "motor", "Stickiness"),
    ("COIN's ρ, on memory updating", "usual", "motor?phenomenon=memory-updating", "Stickiness"),
]
HEADER = ["Dragging", "Pictures a second", "Pointer to paint", "Runs", "Release to every frame"]


def rows(browser, folder):
    for name, size, address, label in CASES:
        with serve(CONTEXTMEM_DATA=folder / f"{size}.csv") as server:
            page = new_page(browser)
            page.goto(f"{server.url}/{address}")
            settle(page)
            if "playing" in name:
                page.keyboard.press("Space")
            drags = [slider(page, label).evaluate(DRAG, [2, last]) for last in (80, 100, 140)]
            rate, wait, runs, whole = (sorted(each)[1] for each in zip(*drags, strict=True))
            page.context.close()
            yield name, f"{rate:.0f}", float(wait), str(runs), float(whole)
