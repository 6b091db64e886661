import { Courier } from "../courier.js";
import { element, setText } from "../dom.js";
import { isRunning } from "../streamlit.js";

const KEY_STEPS = 50; // How many presses of an arrow cross a long slider.
const SNAP_PIXELS = 4;
const TYPING_MS = 200;
const PROBLEM_MS = 5000;
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -5, PageUp: 5 };

const sliders = new Map();
/** Fires "move" whenever any slider's value changes. */
export const sliding = new EventTarget();

/** Where a slider stands now, which Python may not know yet. Undefined if it is not on the page. */
export function sliderValue(key) {
  return sliders.get(key)?.root.isConnected ? sliders.get(key).value : undefined;
}

/** A range input over the stops that Python gave, and a field for any value between them. */
export class Slider {
  held = false;

  /** `settled` hears of the value once the hand has let go, and `moved` of every one on the way. */
  constructor({ key, label, help }, { settled = () => {}, moved = () => {} } = {}) {
    Object.assign(this, { settled, moved });
    sliders.set(key, this);
    this.range = element("input", {
      type: "range",
      id: `cm-slider-${key}`,
      oninput: () => this.drag(),
      onchange: () => this.letGo(),
      onpointerdown: () => (this.before = this.value),
      // A finger that starts on the rail and then scrolls has already moved the thumb.
      onpointercancel: () => this.choose(this.before),
      onpointerup: () => this.letGo(),
      onblur: () => this.letGo(),
      onkeydown: (event) => this.press(event),
    });
    this.typed = element("input", {
      class: "cm-typed",
      inputmode: "decimal",
      "aria-label": `Value of ${label}`,
      onfocus: () => this.typed.select(),
      onchange: () => this.type(),
    });
    this.mark = element("span", {
      class: "cm-mark",
      onclick: () => this.choose(this.about.mark[0]),
    });
    this.band = element("span", { class: "cm-band" });
    this.problem = element("p", { role: "alert" });
    const explanation = element("p");
    const explain = () => setText(explanation, explanation.textContent ? "" : help);
    const why = { class: "cm-help", title: help, "aria-label": "Help", onclick: explain };
    this.root = element(
      "div",
      { class: "cm-slider" },
      element("label", { for: this.range.id }, label),
      help ? element("button", why, "?") : "",
      this.typed,
      explanation,
      this.problem,
      element("div", { class: "cm-rail" }, this.band, this.range, this.mark),
    );
  }

  describe(about) {
    this.about = about;
    this.range.max = about.stops.length - 1;
    this.band.hidden = !about.band;
    for (const [place, end] of (about.band ?? []).entries()) {
      const name = ["--cm-from", "--cm-to"][place];
      this.band.style.setProperty(name, this.nearest(end) / this.range.max);
    }
    this.mark.hidden = !about.mark;
    if (!about.mark) return;
    setText(this.mark, about.mark[1]);
    this.mark.title = this.text(about.mark[0]);
    this.mark.style.setProperty("--cm-from", this.nearest(about.mark[0]) / this.range.max);
  }

  show(value, stop = this.nearest(value)) {
    const changed = value !== this.value;
    this.value = value;
    this.range.value = stop;
    this.range.setAttribute("aria-valuetext", this.text(value));
    this.range.style.setProperty("--cm-at", `${(100 * stop) / this.range.max}%`);
    if (!changed) return;
    this.typed.value = this.text(value);
    setText(this.problem, "");
    sliding.dispatchEvent(new Event("move"));
  }

  drag() {
    const { stops, mark } = this.about;
    const reach = (SNAP_PIXELS * stops.length) / this.range.clientWidth;
    const snaps = mark && Math.abs(this.range.value - this.nearest(mark[0])) <= reach;
    this.held = true;
    if (snaps) this.show(mark[0]);
    else this.show(stops[this.range.value], +this.range.value);
    this.moved(this.value);
  }

  letGo() {
    clearTimeout(this.pause);
    if (!this.held) return;
    this.held = false;
    this.settled(this.value);
  }

  choose(value) {
    this.show(value);
    this.held = true;
    this.letGo();
  }

  press(event) {
    if (!(event.key in KEYS) || event.defaultPrevented) return;
    event.preventDefault();
    const { stops, mark } = this.about;
    const direction = Math.sign(KEYS[event.key]);
    let stop = +this.range.value + KEYS[event.key] * Math.ceil((stops.length - 1) / KEY_STEPS);
    while (stops[stop] === this.value) stop += direction;
    const value = stops[Math.min(Math.max(stop, 0), stops.length - 1)];
    const passesMark = mark && (mark[0] - this.value) * (mark[0] - value) < 0;
    this.held = true;
    this.show(passesMark ? mark[0] : value);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.letGo(), TYPING_MS);
  }

  type() {
    const { stops, whole } = this.about;
    const written = this.typed.value.trim();
    const hasThousands = /^[1-9]\d*(,\d{3})+$/.test(written);
    const value = Number(written.replaceAll(",", hasThousands ? "" : ".") || Number.NaN);
    if (value >= stops[0] && value <= stops.at(-1) && (!whole || Number.isInteger(value))) {
      setText(this.problem, "");
      this.choose(value);
    } else {
      const range = `from ${this.text(stops[0])} to ${this.text(stops.at(-1))}`;
      setText(this.problem, `Type a ${whole ? "whole " : ""}number ${range}.`);
      clearTimeout(this.fading);
      this.fading = setTimeout(() => setText(this.problem, ""), PROBLEM_MS);
    }
    this.typed.value = this.text(this.value);
  }

  nearest(value) {
    const gaps = this.about.stops.map((stop) => Math.abs(stop - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  text(value) {
    if (this.about.whole) return value.toLocaleString("en");
    return value >= 1e6 ? value.toExponential() : String(Number(value.toPrecision(5)));
  }
}

/** The slider as a Streamlit component. */
export default function render(component) {
  const { parentElement, data } = component;
  parentElement.courier ??= new Courier(parentElement);
  const { courier } = parentElement;
  courier.update(component);
  parentElement.slider ??= new Slider(data, {
    settled: (value) => courier.send(value),
    // A page that follows gets a new value as soon as it has drawn the last.
    moved: (value) => data.follow && !courier.waiting && !isRunning() && courier.send(value),
  });
  const { slider } = parentElement;
  if (!slider.root.isConnected) parentElement.append(slider.root);
  slider.describe(data);
  if (slider.held && data.follow) followSoon(slider, data.value);
  else if (!slider.held && !courier.waiting && slider.value !== data.value) slider.show(data.value);
}

/** The finger may have come to rest while the page was still drawing. */
function followSoon(slider, known) {
  if (!slider.held || slider.value === known || slider.root.parentElement?.courier.waiting) return;
  if (isRunning()) setTimeout(() => followSoon(slider, known), 15);
  else slider.moved(slider.value);
}
