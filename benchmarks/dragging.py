"""Timing a drag in Chromium: `python -m benchmarks drag`."""

from tests.driving import new_page, serve, settle, slider

# The thumb sweeps its whole rail in 120 screen frames. Nothing has been computed for it beforehand.
SWEEP = """async (range) => {
  const player = document.querySelector(".cm-player").parentElement.player;
  const [glide] = player.following.glides;
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise((done) => setTimeout(() => done(performance.now())));
  const drawn = [];
  let last = player.view.scenes[0];
  let unshown = []; // The moves that no picture has caught up with.
  const waits = [];
  const { draw } = player.stage;
  player.stage.draw = (view) => {
    draw.call(player.stage, view);
    const [scene] = view.scenes;
    const numbers = (each) => each.output ?? each.model;
    const isNew = numbers(scene).some((value, at) => !Object.is(value, numbers(last)[at]));
    drawn.push({ isNew, value: glide.settings[glide.moved], cells: scene.similarity });
    last = scene;
    if (glide.kind === "behind") return;
    const moves = unshown.splice(0);
    painted().then((now) => waits.push(...moves.map((at) => now - at)));
  };
  const move = (position) => {
    range.value = position;
    unshown.push(performance.now());
    range.dispatchEvent(new Event("input"));
  };
  const start = await frame();
  for (let step = 0; step < 120; step++) {
    await new Promise(setTimeout); // As with a real pointer, it comes between two frames.
    move(Math.round((step * range.max) / 119));
    await frame();
  }
  const screenFrames = Math.round(((await frame()) - start) / (1000 / 60));
  const pictures = drawn.splice(0);
  const jump = waits[0];
  move(Math.round(0.4 * range.max));
  const released = performance.now();
  range.dispatchEvent(new Event("change"));
  do await frame();
  while (player.root.dataset.live === "true");
  waits.sort((a, b) => a - b);
  window.pictures = pictures;
  const seconds = [waits[waits.length >> 1], jump, (await painted()) - released];
  const fresh = pictures.filter((each) => each.isNew).length / screenFrames;
  return [fresh, ...seconds.map((each) => each / 1000)];
}"""
CASES = [
    ("α", "usual", "", "Concentration"),
    ("ρ", "usual", "", "Stickiness"),
    ("σx, with all the arrows", "usual", "panel=arrows", "Memory noise"),
    ("α, while playing", "usual", "at=100", "Concentration"),
    ("α, in A against B", "usual", "compare?view=pair", "Concentration"),
    ("α, on a demonstration", "usual", "subject=simulated-demo-alpha", "Concentration"),
    ("α, with 10,000 particles", "usual", "particles=10000", "Concentration"),
    ("α, with 2,000 trials", "2,000 trials", "", "Concentration"),
    ("α, on a line with 750 trials", "line", "", "Concentration"),
    ("COIN's ρ, on spontaneous recovery", "usual", "motor?", "Stickiness"),
    ("COIN's ρ, on memory updating", "usual", "motor?phenomenon=memory-updating", "Stickiness"),
]
HEADER = [
    "Dragging",
    "New frames",
    "Pointer to paint",
    "After a jump",
    "Release to the exact picture",
]


def sweep(browser, url, label, playing=False):
    page = new_page(browser)
    page.goto(url)
    page.wait_for_selector(".cm-player[data-trial]")
    settle(page)
    if playing:
        page.keyboard.press("Space")
    return page, slider(page, label).evaluate(SWEEP)


def rows(browser, folder):
    for name, size, address, label in CASES:
        with serve(CONTEXTMEM_DATA=folder / f"{size}.csv") as server:
            drags = []
            for seed in range(3):  # A new seed, so that no stop is shared with the sweep before.
                url = f"{server.url}/{'?' * ('?' not in address)}{address}&seed={seed}"
                page, measured = sweep(browser, url, label, "playing" in name)
                page.context.close()
                drags.append(measured)
            fresh, *waits = (sorted(each)[1] for each in zip(*drags, strict=True))
            yield name, f"{fresh:.0%}", *map(float, waits)
