import { blend, lookUp } from "./blend.js";
import { sliderCalled } from "./slider.js";
import { nearestStops, positionsNear } from "./stops.js";

let made = 0;
const MOST_RESULTS = 48;
// How long the picture takes to go all the way from one result to another.
const FOLLOWING_MS = 90;
const SETTLING_MS = 250;
const FAINTEST = 0.004;
const NUMBER = /\d[\d.,]*(e[+-]?\d+)?/;

/**
 * One scene's picture, as a weighted mean of results that Python made: the page's own scene, the stops
 * on either side of a moving slider, or the exact setting where it rests. The weights never jump.
 */
export class Glide {
  id = made++;
  results = new Map(); // By their question, the most recently used last. Null if there is no answer.
  moved = null; // The setting that the visitor changed last.

  constructor(scene, source) {
    Object.assign(this, { scene, source, settings: scene.asked });
    this.weights = new Map([[scene, 1]]);
    this.aimAt([[scene, 1]], "exact");
  }

  /** The page has sent this scene again, under other settings. */
  load(scene) {
    const wasLive = this.isLive;
    this.scene = scene;
    this.id = made++; // An answer may build on the scene, so open questions must be asked anew.
    if (wasLive) return;
    this.weights = new Map([[scene, 1]]);
    this.aimAt(this.weights, "exact");
  }

  get isLive() {
    return this.weights.get(this.scene) !== 1 || this.kind !== "exact";
  }

  get isMoving() {
    return this.weights !== this.target;
  }

  /** The one frame that the picture can show, if it cannot show them all. */
  get frame() {
    return frameOf(this.weights);
  }

  nameOf(slider) {
    const { sliders } = this.scene;
    return Object.keys(sliders).find((name) => slider && sliders[name] === slider.about.key);
  }

  sliderOf(name) {
    return sliderCalled(this.scene.sliders[name]);
  }

  /** The settings as the sliders stand now, which the page may not know yet. */
  current() {
    const now = Object.entries(this.scene.asked).map(([name, value]) => [
      name,
      this.sliderOf(name)?.value ?? value,
    ]);
    return Object.fromEntries(now);
  }

  changes(settings = this.current()) {
    return Object.keys(settings).filter((name) => settings[name] !== this.scene.asked[name]);
  }

  /** Aim at the best picture that is at hand, and return the questions that would better it. */
  plan({ frame, isResting, pointedAt, isShut }) {
    const settings = this.current();
    const isOwn = !this.changes(settings).length;
    const slider = isShut ? undefined : this.sliderOf(this.moved);
    const isHeld = Boolean(slider?.held);
    const ahead = this.stopsAlong(isHeld ? this.moved : this.nameOf(pointedAt), settings, frame);
    const questions = [];
    if (!slider || (isOwn && (isResting || !isHeld))) {
      this.settings = this.scene.asked;
      this.aimAt([[this.scene, 1]], "exact");
    } else {
      this.settings = settings;
      const exact = this.source.isExact && this.question(settings, frame, this.moved);
      const stops = isHeld ? ahead : this.stopsAlong(this.moved, settings, frame);
      if (exact && (isResting || !isHeld) && this.resultFor(exact))
        this.aimAt([[this.resultFor(exact), 1]], "exact");
      else {
        this.aimAmong(stops);
        const beside = stops.filter((stop) => stop.weight).map((stop) => stop.question);
        // Where the finger has got there first, a few of the runs fill the gap.
        const missing = beside.filter((question) => this.resultFor(question) === undefined);
        questions.push(...(this.source.isExact ? missing.map(quick) : []), ...beside);
        if (exact && isResting) questions.push(exact);
      }
    }
    const later = ahead.map(({ question }) => ({ ...question, isAhead: true }));
    return [...questions, ...later].filter((question) => this.resultFor(question) === undefined);
  }

  aimAmong(stops) {
    const [{ distance: nearest }] = stops;
    const known = stops.map((stop) => ({
      ...stop,
      result: this.resultFor(stop.question) ?? this.resultFor(quick(stop.question)),
    }));
    const beside = known.filter(({ result, weight }) => result && weight);
    const total = beside.reduce((sum, { weight }) => sum + weight, 0);
    if (beside.length) {
      const layers = beside.map(({ result, weight }) => [result, weight / total]);
      this.aimAt(layers, beside.length > 1 || nearest ? "blend" : "stop");
      return;
    }
    // The finger has outrun the stops, so take any that is nearer to it than what is showing.
    const slider = this.sliderOf(this.moved);
    const gap = (result) =>
      Math.abs(slider.placeOf(result.used[this.moved]) - slider.placeOf(slider.value));
    const results = [...this.target.keys(), ...known.map(({ result }) => result).filter(Boolean)];
    const best = results.reduce((a, b) => (gap(b) < gap(a) ? b : a));
    this.aimAt(this.target.has(best) ? this.target : [[best, 1]], "behind");
  }

  aimAt(layers, kind) {
    const target = new Map(layers);
    const isThere = [...target].every(([result, weight]) => this.weights.get(result) === weight);
    Object.assign(this, { target, kind }, isThere && { weights: target });
    const frames = [this.frame, frameOf(this.target)];
    if (!frames.includes(undefined) && frames[0] !== frames[1]) this.weights = this.target;
  }

  stopsAlong(name, settings, frame) {
    if (!name) return [];
    const axes = Object.entries(this.source.stopsFor(name, this.sliderOf(name))).map(
      ([name, stops]) => ({ name, stops, slider: this.sliderOf(name) }),
    );
    return nearestStops(axes).map((stop) => {
      if (!this.source.isExact) return { ...stop, question: { settings: stop.settings } };
      const [{ slider, stops }] = axes;
      const question = this.question({ ...settings, ...stop.settings }, frame, name);
      const nearby = positionsNear(slider, stops, stop.settings[name]);
      return { ...stop, question: { ...question, stop: name, nearby } };
    });
  }

  question(settings, frame, name) {
    const isAlone = this.changes(settings).every((each) => each === name);
    return { settings, frame, ...(isAlone && { onlyChange: name }) };
  }

  /** Undefined if it has yet to be answered. One with every frame serves for any. */
  resultFor(question) {
    const key = [question, { ...question, frame: null }]
      .map(keyOf)
      .find((at) => this.results.has(at));
    const result = this.results.get(key);
    if (this.results.delete(key)) this.results.set(key, result);
    return result;
  }

  /** `scene` is the one that was held when the question was asked, since a result may build on it. */
  receive(question, result, scene) {
    const whole = result && { ...scene, ...result, tables: { ...scene.tables, ...result.tables } };
    this.results.set(keyOf(question), whole);
    if (this.results.size > MOST_RESULTS) this.results.delete(this.results.keys().next().value);
  }

  /** Move the weights toward their target. Returns whether they have further to go. */
  advance(elapsed) {
    const { weights, target } = this;
    const results = [...new Set([...target.keys(), ...weights.keys()])];
    const gaps = results.map((result) => (target.get(result) ?? 0) - (weights.get(result) ?? 0));
    const distance = gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / 2;
    const step = elapsed / (this.kind === "exact" ? SETTLING_MS : FOLLOWING_MS);
    if (distance <= step) this.weights = target;
    else {
      const moved = results.map((result, at) => [
        result,
        (weights.get(result) ?? 0) + (gaps[at] * step) / distance,
      ]);
      this.weights = new Map(moved.filter(([, weight]) => weight > FAINTEST));
    }
    return this.weights !== target;
  }

  /** What the drawing is given: the blend at this frame, and the `settings` that describe it. */
  picture({ still = (result) => result, rules }, frame) {
    const layers = [...this.weights]
      .sort(([, a], [, b]) => b - a)
      .map(([result, weight]) => {
        const { tables, asked, used, words, ...fields } = result;
        return [still({ ...fields, ...lookUp(result, this.settings) }, frame), weight];
      });
    return { ...blend(layers, rules), settings: this.caption() };
  }

  caption() {
    const [{ words = {}, used }] = this.target.keys();
    const isAlike = (result) => JSON.stringify(result.words ?? {}) === JSON.stringify(words);
    const isSettled = this.kind === "exact" && [...this.weights.keys()].every(isAlike);
    const phrases = Object.entries(words).map(([name, phrase]) => {
      const slider = this.sliderOf(name);
      const isOwn = this.kind === "exact" || !slider || slider.value === used[name];
      return [name, isOwn ? phrase : phrase.replace(NUMBER, slider.text(slider.value))];
    });
    const how = { blend: "from nearby settings", exact: "settling", behind: "catching up" };
    const instead = !isSettled && how[this.kind] && { n_runs: how[this.kind] };
    return Object.values({ ...Object.fromEntries(phrases), ...instead }).join(", ");
  }
}

export const keyOf = ({ settings, frame, stop, isQuick }) =>
  JSON.stringify([settings, frame, stop, isQuick]);

const quick = (question) => ({ ...question, isQuick: true });

const frameOf = (weights) => [...weights.keys()].find((result) => result.count === 1)?.first;
