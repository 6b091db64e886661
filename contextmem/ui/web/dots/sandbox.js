import { sliderCalled } from "../player/slider.js";
import { LiveSocket } from "../player/socket.js";
import { pointAt } from "./circle.js";
import { drawPlane } from "./plane.js";

const PATIENCE_MS = 4000;

const dotsIn = ({ dots = [] }) =>
  Array.from({ length: dots.length / 2 }, (_, index) => pointAt(dots, index));

/** The clicks that make a world, and the plane that says which settings that world implies. */
export class Sandbox {
  socket = new LiveSocket();
  clicks = { since: Date.now(), points: [] };
  ahead = null; // The dots and their patch, while the page has yet to catch up with the clicks.

  constructor(player) {
    this.player = player;
    this.socket.isOpen(() => {});
  }

  /** Every click so far is sent each time, so that none is lost when reruns overlap. */
  addDot(point) {
    if (Math.hypot(...point) > 1) return;
    const { player, socket } = this;
    const dots = [...(this.current()?.dots ?? dotsIn(player.show.scenes[0])), point];
    const ahead = { dots, patch: this.current()?.patch, at: performance.now() };
    this.ahead = ahead;
    const receive = (part) => {
      if (!part) return;
      ahead.patch = part.patch;
      player.drawSoon();
    };
    if (socket.isOpen(() => {}))
      socket.want({ drawing: "plane", tickets: [""] }, [{ question: { scene: 0, dots }, receive }]);
    this.clicks.points.push(point);
    player.playhead.step(Infinity);
    // After the patch has had its turn, since a rerun of the page would hold it up.
    clearTimeout(this.sending);
    this.sending = setTimeout(() => player.send("clicks", structuredClone(this.clicks)), 60);
  }

  current() {
    const { ahead, player } = this;
    const isStale = ahead && performance.now() - ahead.at > PATIENCE_MS;
    if (isStale || dotsIn(player.show.scenes[0]).length >= ahead?.dots.length) this.ahead = null;
    return this.ahead;
  }

  /** The dots that the page does not have yet. */
  get newDots() {
    return this.current()?.dots.slice(dotsIn(this.player.show.scenes[0]).length) ?? [];
  }

  get sliders() {
    const { sliders } = this.player.show.scenes[0];
    return [sliderCalled(sliders.alpha), sliderCalled(sliders.rho)];
  }

  draw(pen, { show }) {
    const patch = this.current()?.patch ?? show.patch;
    const { asked } = show.scenes[0];
    const [alpha, rho] = this.sliders;
    return drawPlane(pen, show.plane, {
      patches: patch ? [{ ...patch, colour: "people", label: "This world" }] : [],
      marker: { alpha: alpha?.value ?? asked.alpha, rho: rho?.value ?? asked.rho },
      target: show.challenge,
      palette: show.palette,
    });
  }

  /** For the plane's canvas. Dragging there is dragging both sliders. */
  get events() {
    const drag = (place, event) => {
      if (event.buttons !== 1) return;
      const [low, high] = this.player.show.plane.logAlphas;
      const [across, up] = place.map((share) => Math.min(Math.max(share, 0), 1));
      const values = [10 ** (low + across * (high - low)), up];
      this.sliders.forEach((slider, at) => {
        slider?.holdNear(values[at]);
      });
      this.player.drawSoon();
    };
    const letGo = () => {
      for (const slider of this.sliders) slider?.letGo();
    };
    return {
      pointerdown: (place, event) => {
        event.target.setPointerCapture(event.pointerId);
        drag(place, event);
      },
      pointermove: drag,
      pointerup: letGo,
      pointercancel: letGo,
    };
  }
}
