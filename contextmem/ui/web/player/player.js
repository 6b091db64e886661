import { element, setText } from "../dom.js";
import { Following } from "./following.js";
import { isForThePlayer } from "./keys.js";
import { unpack } from "./payload.js";
import { Playhead } from "./playhead.js";
import { sliderCalled, sliding } from "./slider.js";
import { liveSocket } from "./socket.js";
import { viewLink } from "./view.js";

/**
 * Draws whatever frame the playhead is on. All the numbers come from Python.
 *
 * A `drawing` has a `name`, a `Stage` and its starting `choices`. It may have `prepare(result)`, to
 * rearrange the arrays that Python sent; `still(result, frame)`, to keep only what one frame needs;
 * `rules` for blend.js; and `asksByFrame`, if one frame is much cheaper to compute than all.
 */
export class Player {
  root = element("div", { class: "cm-player", tabindex: 0, "aria-label": "Player" });
  tooltip = element("div", { class: "cm-control cm-tooltip", hidden: "" });
  loads = 0;

  constructor(drawing, source) {
    this.drawing = drawing;
    this.choices = { ...drawing.choices };
    this.following = new Following(this, source);
    this.playhead = new Playhead(() => {
      // While it plays, stops hold every frame. Otherwise each step would fetch them all again.
      if (!this.playhead.playing) this.following.pointedAt = null;
      this.following.update();
      this.drawSoon();
    });
    new ResizeObserver(() => this.drawSoon()).observe(this.root);
    this.listen(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.drawSoon());
    this.listen(sliding, "point", ({ detail }) => this.following.point(detail));
    this.listen(sliding, "move", ({ detail }) => {
      if (detail.slider.about.key === this.movie?.trialSlider) this.followTrialSlider();
      else this.following.moved(detail);
      if (this.movie?.plane) this.drawSoon(); // Its marker is the sliders'.
    });
    this.listen(document, "keydown", (event) => {
      if (this.movie?.hasNoTransport) return;
      if (!isForThePlayer(event, this.root) || !this.playhead.press(event)) return;
      event.preventDefault();
      event.stopPropagation();
      // Or the button that still has the focus would take the space bar as a click.
      if (event.key === " " && !event.target.matches("[type=range]"))
        this.root.focus({ preventScroll: true });
    });
    // An export is of the picture that is showing, so it must hold still.
    for (const type of ["pointerdown", "focusin"])
      this.listen(document, type, ({ target }) => {
        if (target.closest(".st-key-export")) this.playhead.step(0);
      });
  }

  /** Listen for as long as the player is on the page. */
  listen(target, type, handle) {
    const listener = (event) =>
      this.root.isConnected ? handle(event) : target.removeEventListener(type, listener, true);
    target.addEventListener(type, listener, true);
  }

  async load(bytes) {
    const load = ++this.loads;
    const movie = await unpack(bytes);
    if (load !== this.loads) return;
    for (const scene of movie.scenes) this.drawing.prepare?.(scene);
    this.following.load(movie);
    this.movie = movie;
    if (!this.stage) {
      this.stage = new this.drawing.Stage(this);
      this.root.append(this.stage.root, this.tooltip);
    }
    const { pointedAt } = this.following;
    this.playhead.load(movie.trials);
    this.following.point(pointedAt);
    if (movie.trialSlider) this.followTrialSlider();
    if (!this.link) {
      this.link = viewLink(movie.player ?? movie.layout);
      this.link.onNew = (view) => this.open(view);
      if (this.link.known) this.open(this.link.known);
    }
    this.draw();
  }

  followTrialSlider() {
    this.playhead.seekTrial(sliderCalled(this.movie.trialSlider)?.value ?? this.movie.trial);
  }

  /** Go to a view, as a link or an exported page has it. */
  open(view) {
    const { at, ...choices } = view;
    Object.assign(this.choices, choices);
    this.playhead.open(at === "end" ? Infinity : Number(at));
  }

  get view() {
    const { movie, choices, hover } = this;
    const { glides } = this.following;
    const frame = glides.find((glide) => glide.frame >= 0)?.frame ?? this.playhead.frame;
    const scenes = glides.map((glide) => glide.picture(this.drawing, glide.frame ?? frame));
    const trial = movie.trials[frame] ?? 0;
    return { movie, scenes, choices, frame, trial, hover: hover?.since <= frame ? hover : null };
  }

  choose(choice, value) {
    this.choices[choice] = value;
    this.drawSoon();
  }

  /** Point at something, which exists from frame `hover.since` and can `describe(view)` itself. */
  point(hover, event) {
    this.hover = hover;
    if (hover) {
      const { left, top, width } = this.root.getBoundingClientRect();
      const x = Math.max(0, Math.min(event.clientX - left + 14, width - this.tooltip.offsetWidth));
      Object.assign(this.tooltip.style, { left: `${x}px`, top: `${event.clientY - top + 16}px` });
    }
    this.drawSoon();
  }

  drawSoon() {
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    if (!this.movie || !this.root.isConnected) return;
    if (this.following.advance()) this.drawSoon();
    const { view, playhead } = this;
    this.tooltip.hidden = !view.hover;
    if (view.hover) setText(this.tooltip, view.hover.describe(view));
    this.stage.draw(view);
    this.describe(view);
    if (!playhead.playing) this.link.report({ at: playhead.place, ...this.choices });
  }

  refreshWords() {
    const { view } = this;
    this.stage.refresh(view);
    this.describe(view);
  }

  describe(view) {
    this.root.dataset.trial = view.trial;
    this.root.dataset.settings = view.scenes.map((s) => `${s.name}: ${s.settings}`).join(" | ");
    this.root.dataset.live = this.following.isLive;
  }
}

/** A Streamlit component that plays `drawing`. It is called again on every change of data. */
export function playerOf(drawing) {
  return ({ parentElement, data }) => {
    parentElement.player ??= new Player(drawing, liveSocket);
    const { player } = parentElement;
    if (!player.root.isConnected) parentElement.append(player.root);
    player.load(data);
  };
}
