import { element } from "../dom.js";

const BLANK_MS = 400;
const DOT_MS = 1000;
const MASK_MS = 700;
const WATCH_MS = 420;
const SQUARE_KEYS = { b: true, arrowleft: true, w: false, arrowright: false };

/** Wait in animation frames, and return how long it really took. */
async function hold(milliseconds) {
  const start = await new Promise(requestAnimationFrame);
  let now = start;
  while (now - start < milliseconds - 8) now = await new Promise(requestAnimationFrame);
  return now - start;
}

/** The garden, and one trial at a time in it. Nothing here talks to the server. */
export class Trials {
  prompt = element("div", { class: "cm-prompt", "aria-live": "polite" });
  garden = element("div", { class: "cm-garden" });
  choices = element("div", { class: "cm-choices" });

  constructor(board) {
    this.board = board;
  }

  show(phase, words, ...children) {
    this.garden.dataset.phase = phase;
    this.prompt.textContent = words;
    this.garden.replaceChildren(...children);
    this.choices.replaceChildren();
  }

  marker(kind, x, y, text = "") {
    return element(
      "div",
      { class: kind, style: `left: ${50 + 50 * x}%; top: ${50 - 50 * y}%` },
      text,
    );
  }

  /** `draft` has `get` and `set`, for made-up dots that must outlast a reload. */
  async run(step, draft) {
    if (step.watch) return this.watch(step.watch);
    if (step.make) return this.make(step.make, draft);
    if (step.horizon) {
      const which =
        step.horizon === 1 ? "the next mole" : `the mole ${step.horizon} turns from now`;
      this.show("blank", `Predict: where will ${which} be?`);
      await hold(BLANK_MS); // Or a double click on the last answer would answer this too.
      this.garden.dataset.phase = "predict";
      return this.click();
    }
    this.show("blank", "Watch");
    await hold(BLANK_MS);
    this.show("dot", "Watch", this.marker("cm-mole", step.x, step.y));
    const shown = await hold(DOT_MS);
    const correct = await this.mask(step.mask);
    this.show("recall", "Click where the mole was");
    return { ...(await this.click()), shown_ms: Math.round(shown), mask_correct: Number(correct) };
  }

  async watch(dots) {
    this.show("blank", "Watch this mole");
    await hold(2 * BLANK_MS);
    for (const [x, y] of dots) {
      this.show("dot", "Watch this mole", this.marker("cm-mole", x, y));
      await hold(WATCH_MS);
    }
    return {};
  }

  async make(count, draft) {
    const words = "Your turn. Be a mole like the one you watched.";
    this.show("blank", words);
    await hold(BLANK_MS);
    this.show("make", words);
    return new Promise((resolve) => {
      const change = (dots) => {
        draft.set(dots);
        refresh();
      };
      const undo = element("button", { onclick: () => change(draft.get().slice(0, -1)) }, "Undo");
      const tally = element("span", { class: "cm-tally", role: "status" });
      const done = element("button", { onclick: () => resolve({ dots: draft.get() }) }, "Finish");
      const refresh = () => {
        const dots = draft.get();
        this.garden.replaceChildren(...dots.map((dot) => this.marker("cm-mole cm-made", ...dot)));
        tally.textContent = dots.length ? `${dots.length} of ${count}` : `Tap ${count} times`;
        undo.disabled = !dots.length;
        done.disabled = dots.length !== count;
      };
      this.garden.onpointerdown = (event) => {
        const point = this.pointOf(event);
        if (event.button === 0 && Math.hypot(...point) <= 1 && draft.get().length < count)
          change([...draft.get(), point]);
      };
      this.choices.append(undo, tally, done);
      refresh();
    });
  }

  async mask({ square, flipped, black }) {
    const style = `--squares: ${this.board}; --turn: ${flipped ? 0 : 90}deg`;
    this.show("mask", "Remember the squares", element("div", { class: "cm-board", style }));
    await hold(MASK_MS);
    const [x, y] = square.map((index) => (2 * index + 1) / this.board - 1);
    this.show(
      "question",
      "Was the square at the ✕ black or white?",
      this.marker("cm-cross", x, -y, "✕"),
    );
    const listening = new AbortController();
    const answer = await new Promise((resolve) => {
      const choice = (label, value) =>
        element(
          "button",
          { class: `cm-${label.toLowerCase()}`, onclick: () => resolve(value) },
          label,
        );
      this.choices.append(choice("Black", true), choice("White", false));
      const onKey = ({ key }) => {
        if (key.toLowerCase() in SQUARE_KEYS) resolve(SQUARE_KEYS[key.toLowerCase()]);
      };
      document.addEventListener("keydown", onKey, { signal: listening.signal });
    });
    listening.abort();
    return answer === black;
  }

  click() {
    return new Promise((resolve) => {
      this.garden.onpointerdown = (event) => {
        if (event.button !== 0) return;
        this.garden.onpointerdown = null;
        const [x_resp, y_resp] = this.pointOf(event);
        resolve({ x_resp, y_resp });
      };
    });
  }

  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.garden.getBoundingClientRect();
    const point = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
    return point.map((value) => Number(value.toFixed(4)));
  }
}
