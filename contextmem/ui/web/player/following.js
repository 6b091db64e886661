import { Glide, keyOf } from "./glide.js";

const REST_MS = 180;
const PATIENCE_MS = 10_000;
const LONGEST_FRAME_MS = 34;

/**
 * Keeps a player's scenes up with the sliders. It asks `source` for the results that they lack.
 * That is the live socket or an offline page's grid, and it may answer at any later time.
 */
export class Following {
  glides = [];
  questions = new Map(); // Those that the source has, by scene and key.
  isResting = true;
  pointedAt = null; // The slider whose stops are fetched before it moves.

  constructor(player, source) {
    Object.assign(this, { player, source });
  }

  get isLive() {
    return this.glides.some((glide) => glide.isLive);
  }

  /** Resolves once the picture is the one that a link would give, or after a long wait for it. */
  async settled() {
    const deadline = performance.now() + PATIENCE_MS;
    const isOnItsWay = (glide) => glide.isMoving || (this.source.isExact && glide.kind !== "exact");
    while (this.glides.some(isOnItsWay) && performance.now() < deadline)
      await new Promise(requestAnimationFrame);
  }

  load({ scenes }) {
    this.glides = scenes.map((scene, at) => {
      const glide = this.glides[at];
      if (!scene.data || !isSameExperiment(scene, glide?.scene))
        return new Glide(scene, this.source);
      glide.load(scene);
      return glide;
    });
  }

  /** Only a move by hand is followed. When Python sets a slider, it sends the new picture too. */
  moved({ slider, byHand }) {
    for (const glide of this.glides) {
      const name = glide.nameOf(slider);
      if (name && (byHand || !glide.sliderOf(glide.moved)?.held))
        glide.moved = byHand ? name : null;
    }
    this.isResting = false;
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.isResting = true;
      this.update();
    }, REST_MS);
    this.update();
  }

  point(slider) {
    this.pointedAt = slider;
    this.update();
  }

  /** Call whenever a slider, the playhead or the movie changes. */
  update() {
    const { playhead, drawing, root } = this.player;
    const { source, isResting, pointedAt } = this;
    const frame = drawing.asksByFrame && !playhead.playing ? playhead.frame : null;
    const isOpen = root.isConnected && source.isOpen(() => this.update());
    const wasLive = this.isLive;
    const questions = new Map();
    for (const [scene, glide] of this.glides.entries()) {
      const canAsk = isOpen && glide.scene.data;
      for (const question of glide.plan(
        canAsk ? { frame, isResting, pointedAt } : { isShut: true },
      )) {
        const key = `${glide.id} ${keyOf(question)}`;
        const receive = this.questions.get(key)?.receive ?? this.receiver(glide, question);
        if (!questions.has(key)) questions.set(key, { question: { ...question, scene }, receive });
      }
    }
    this.questions = questions;
    const data = this.glides.map((glide) => glide.scene.data);
    const isAhead = ({ question }) => Boolean(question.isAhead);
    const inOrder = [...questions.values()].sort((a, b) => isAhead(a) - isAhead(b));
    if (isOpen) source.want({ drawing: drawing.name, data }, inOrder);
    // While it only waits for a stop, drawing the same picture again would delay that stop.
    const isChanging = (glide) => glide.isMoving || (glide.isLive && glide.kind !== "behind");
    if (this.glides.some(isChanging) || (wasLive && !this.isLive)) this.player.drawSoon();
    else if (this.isLive) this.player.refreshWords();
  }

  receiver(glide, question) {
    const { scene } = glide;
    return (result) => {
      if (result) this.player.drawing.prepare?.(result);
      glide.receive(question, result, scene);
      this.update();
    };
  }

  /** Call before each drawing. Returns whether another must follow. */
  advance() {
    const now = performance.now();
    const elapsed = Math.min(now - (this.advancedAt ?? 0), LONGEST_FRAME_MS);
    this.advancedAt = now;
    return this.glides.filter((glide) => glide.advance(elapsed)).length > 0;
  }
}

const isSameExperiment = (a, b) => a.data === b?.data && a.name === b.name;
