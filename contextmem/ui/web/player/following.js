import { sliderValue } from "./slider.js";

const REST_MS = 150;

/**
 * Keeps the picture up with the sliders. While they differ from what the page last sent, it asks
 * `source` for the frame on screen, one question at a time, and for every run once they rest.
 */
export class Following {
  answer = null; // { scenes, frame }: parts to lay over the show's scenes.
  asking = null;
  askedFor = "";

  constructor(player, source) {
    Object.assign(this, { player, source });
  }

  /** Call whenever a slider, the playhead or the show changes. */
  update(resting = false) {
    const { show, playhead, drawing } = this.player;
    if (!show || !this.player.root.isConnected) return;
    const changes = show.scenes.map(changesTo);
    if (!this.source?.isOpen || !changes.some(Boolean)) {
      this.drop();
      return;
    }
    const wanted = JSON.stringify([
      changes,
      drawing.asksByFrame && playhead.frame,
      this.player.loads,
    ]);
    // Filling in gives way to a finger that moves again, but a question about a drag is left to end.
    if (resting ? this.asking : wanted === this.askedFor || this.asking === "drag") return;
    clearTimeout(this.rest);
    this.askedFor = wanted;
    const { frame } = playhead;
    const scenes = show.scenes.map(
      ({ ticket, asked }, index) =>
        changes[index] && { ticket, asked, changes: changes[index], frame, resting },
    );
    this.asking = resting ? "rest" : "drag";
    const question = this.source.ask({ drawing: drawing.name, scenes });
    this.question = question;
    question.then((reply) => question === this.question && this.receive(reply, show, frame));
  }

  receive(reply, show, frame) {
    this.asking = null;
    if (!reply) {
      this.answer = null; // The show is at least true to its own words.
      this.player.drawSoon();
      return;
    }
    this.player.drawing.prepare?.(reply);
    this.answer = {
      scenes: reply.scenes.map((part, at) => part && { ...show.scenes[at], ...part }),
    };
    // A part with every frame, or with none of its own, suits any frame.
    if (reply.scenes.some((part) => part?.count === 1)) this.answer.frame = frame;
    this.player.drawSoon();
    if (reply.scenes.some((part) => part && !part.complete))
      this.rest = setTimeout(() => this.update(true), REST_MS);
    this.update();
  }

  drop() {
    clearTimeout(this.rest);
    if (this.answer) this.player.drawSoon();
    Object.assign(this, { answer: null, asking: null, askedFor: "", question: null });
  }
}

function changesTo({ sliders, asked, ticket }) {
  const moved = Object.entries(sliders)
    .map(([name, key]) => [name, sliderValue(key) ?? asked[name]])
    .filter(([name, value]) => value !== asked[name]);
  return ticket && moved.length ? Object.fromEntries(moved) : null;
}
