import { element, setText } from "../dom.js";
import { outboxOf } from "../outbox.js";
import { isRunning } from "../streamlit.js";
import { around } from "./blend.js";

const KEY_STEPS = 50; // How many presses of an arrow cross a long slider.
const SNAP_PIXELS = 4;
const TYPING_MS = 200;
const PROBLEM_MS = 5000;
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -5, PageUp: 5 };

const sliders = new Map();
/**
 * Fires "move" with { slider, byHand } whenever any slider's value changes or it is let go, and
 * "point" with the slider that the pointer is on, or null.
 */
export const sliding = new EventTarget();
const announce = (type, detail) => sliding.dispatchEvent(new CustomEvent(type, { detail }));

/** Undefined if it is not on the page. */
export function sliderCalled(key) {
  return sliders.get(key)?.root.isConnected ? sliders.get(key) : undefined;
}

/** A range input over the positions that Python gave, and a field for any value between them. */
export class Slider {
  held = false;
  direction = 0; // Of its last move.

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
      onpointerenter: () => announce("point", this),
      onpointerleave: () => announce("point", null),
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
      onkeydown: (event) => {
        if (event.key === "Enter") this.enter(event);
        if (event.key === " ") event.preventDefault(); // It would replace the selected value.
      },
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
    this.range.max = about.positions.length - 1;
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

  show(value, position = this.nearest(value)) {
    const changed = value !== this.value;
    if (changed) this.direction = Math.sign(value - this.value) || 0;
    this.value = value;
    this.range.value = position;
    this.range.setAttribute("aria-valuetext", this.text(value));
    this.range.style.setProperty("--cm-at", `${(100 * position) / this.range.max}%`);
    if (!changed) return;
    this.typed.value = this.text(value);
    setText(this.problem, "");
    announce("move", { slider: this, byHand: this.held });
  }

  drag() {
    const { positions, mark } = this.about;
    const reach = (SNAP_PIXELS * positions.length) / this.range.clientWidth;
    const snaps = mark && Math.abs(this.range.value - this.nearest(mark[0])) <= reach;
    this.held = true;
    if (snaps) this.show(mark[0]);
    else this.show(positions[this.range.value], +this.range.value);
    this.moved(this.value);
  }

  /** As if a finger had dragged it to the position nearest this value. */
  holdNear(value) {
    this.held = true;
    this.show(this.about.positions[this.nearest(value)]);
  }

  letGo() {
    clearTimeout(this.pause);
    if (!this.held) return;
    this.held = false;
    announce("move", { slider: this, byHand: true });
    this.settled(this.value);
  }

  choose(value) {
    this.held = true;
    this.show(value);
    this.letGo();
  }

  press(event) {
    if (!(event.key in KEYS) || event.defaultPrevented) return;
    event.preventDefault();
    const { positions, mark } = this.about;
    const direction = Math.sign(KEYS[event.key]);
    let position =
      +this.range.value + KEYS[event.key] * Math.ceil((positions.length - 1) / KEY_STEPS);
    while (positions[position] === this.value) position += direction;
    const value = positions[Math.min(Math.max(position, 0), positions.length - 1)];
    const passesMark = mark && (mark[0] - this.value) * (mark[0] - value) < 0;
    this.held = true;
    this.show(passesMark ? mark[0] : value);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.letGo(), TYPING_MS);
  }

  /** A good value gives the space bar back to the player. After a bad one, the field is ready again. */
  enter(event) {
    event.preventDefault();
    this.type();
    if (this.problem.textContent) this.typed.select();
    else this.range.focus({ preventScroll: true });
  }

  type() {
    const { positions, whole } = this.about;
    const written = this.typed.value.trim();
    const hasThousands = /^[1-9]\d*(,\d{3})+$/.test(written);
    const value = Number(written.replaceAll(",", hasThousands ? "" : ".") || Number.NaN);
    if (value >= positions[0] && value <= positions.at(-1) && (!whole || Number.isInteger(value))) {
      setText(this.problem, "");
      this.choose(value);
    } else {
      const range = `from ${this.text(positions[0])} to ${this.text(positions.at(-1))}`;
      setText(this.problem, `Type a ${whole ? "whole " : ""}number ${range}.`);
      clearTimeout(this.fading);
      this.fading = setTimeout(() => setText(this.problem, ""), PROBLEM_MS);
    }
    this.typed.value = this.text(this.value);
  }

  nearest(value) {
    const gaps = this.about.positions.map((position) => Math.abs(position - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** How far along the rail a value lies, from 0 to 1. */
  placeOf(value) {
    const { positions } = this.about;
    const place = around(positions, value).reduce((sum, [at, weight]) => sum + at * weight, 0);
    return place / (positions.length - 1);
  }

  text(value) {
    if (this.about.whole) return value.toLocaleString("en");
    return value >= 1e6 ? value.toExponential() : String(Number(value.toPrecision(5)));
  }
}

/** The slider as a Streamlit component. */
export default function render(component) {
  const { parentElement, data } = component;
  const outbox = outboxOf(component);
  parentElement.slider ??= new Slider(data, {
    settled: (value) => outbox.send(value),
    // A page that follows gets a new value as soon as it has drawn the last.
    moved: (value) => data.follow && !outbox.waiting && !isRunning() && outbox.send(value),
  });
  const { slider } = parentElement;
  if (!slider.root.isConnected) parentElement.append(slider.root);
  slider.describe(data);
  if (slider.held && data.follow) followSoon(slider, data.value);
  else if (!slider.held && !outbox.waiting && slider.value !== data.value) slider.show(data.value);
}

/** The finger may have come to rest while the page was still drawing. */
function followSoon(slider, known) {
  if (!slider.held || slider.value === known || slider.root.parentElement?.outbox.waiting) return;
  if (isRunning()) setTimeout(() => followSoon(slider, known), 15);
  else slider.moved(slider.value);
}
