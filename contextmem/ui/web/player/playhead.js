/** Which frame is showing, and whether it is moving. It outlives any one set of data. */
export class Playhead {
  trials = [];
  frame = -1;
  playing = false;
  framesPerSecond = 15;

  constructor(changed) {
    this.changed = changed;
  }

  get trial() {
    return this.trials[this.frame] ?? 0;
  }

  get atEnd() {
    return this.frame === this.trials.length - 1;
  }

  /** Take new frames, staying on the same trial, or at the end if that is where it was. */
  load(trials) {
    const trial = this.awaited ?? (this.atEnd ? Infinity : this.trial);
    this.trials = trials;
    if (this.awaited) this.open(trial);
    else this.seekTrial(trial);
  }

  /** Go to a link's trial. If these frames stop short of it, the next may not. */
  open(trial) {
    this.seekTrial(trial);
    if (Number.isFinite(trial) && trial > this.trial) this.awaited = trial;
  }

  /** As a link has it. */
  get place() {
    return String(this.awaited ?? (this.atEnd ? "end" : this.trial));
  }

  seek(frame) {
    this.awaited = undefined;
    this.frame = Math.min(Math.max(frame, 0), this.trials.length - 1);
    this.changed();
  }

  seekTrial(trial) {
    const frame = this.trials.findIndex((shown) => shown >= trial);
    this.seek(frame < 0 ? Infinity : frame);
  }

  step(frames) {
    this.playing = false;
    this.seek(this.frame + frames);
  }

  toggle() {
    this.playing = !this.playing;
    this.seek(this.playing && this.atEnd ? 0 : this.frame);
    cancelAnimationFrame(this.request);
    let before = performance.now();
    let owed = 0;
    const tick = (now) => {
      if (!this.playing) return;
      owed += (Math.min(Math.max(now - before, 0), 100) / 1000) * this.framesPerSecond;
      before = now;
      const due = Math.round(owed);
      owed -= due;
      this.playing = this.frame + due < this.trials.length - 1;
      if (due || !this.playing) this.seek(this.frame + due);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  /** Act on a key, and say whether it was one of the player's. */
  press({ key, shiftKey }) {
    const stride = shiftKey ? 10 : 1;
    const steps = { ArrowLeft: -stride, ArrowRight: stride, Home: -Infinity, End: Infinity };
    if (key === " ") this.toggle();
    else if (key in steps) this.step(steps[key]);
    else return false;
    return true;
  }
}
