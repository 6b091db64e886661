import { outboxOf } from "../outbox.js";
import { sliderCalled } from "../player/slider.js";
import { LiveSocket } from "../player/socket.js";
import { drawPlane } from "./plane.js";
import { pointAt } from "./scene.js";

const PATIENCE_MS = 4000;
let outbox;

export default function render(component) {
  outbox = outboxOf(component);
}

const dotsIn = ({ dots = [] }) =>
  Array.from({ length: dots.length / 2 }, (_, index) => pointAt(dots, index));

/** The clicks that make a world, and the plane that says which settings that world implies. */
export class Sandbox {
  socket = new LiveSocket();
  clicks = []; // Not yet sent, each with its time.
  ahead = null; // The dots and their patch, while the page has yet to catch up with the clicks.

  constructor(player) {
    this.player = player;
    this.socket.isOpen(() => {});
  }

  addDot(point) {
    if (Math.hypot(...point) > 1) return;
    const { player, socket } = this;
    const dots = [...(this.current()?.dots ?? dotsIn(player.movie.scenes[0])), point];
    const ahead = { dots, patch: this.current()?.patch, at: performance.now() };
    this.ahead = ahead;
    const receive = (result) => {
      if (!result) return;
      ahead.patch = result.patch;
      player.drawSoon();
    };
    if (socket.isOpen(() => {}))
      socket.want({ drawing: "plane", data: [""] }, [{ question: { scene: 0, dots }, receive }]);
    this.clicks.push([performance.timeOrigin + ahead.at, ...point]);
    player.playhead.step(Infinity);
    // After the patch has had its turn, since a rerun of the page would hold it up.
    clearTimeout(this.sending);
    const send = () => outbox.send([...(outbox.waiting?.content ?? []), ...this.clicks.splice(0)]);
    this.sending = setTimeout(send, 60);
  }

  current() {
    const { ahead, player } = this;
    const isStale = ahead && performance.now() - ahead.at > PATIENCE_MS;
    if (isStale || dotsIn(player.movie.scenes[0]).length >= ahead?.dots.length) this.ahead = null;
    return this.ahead;
  }

  /** The dots that the page does not have yet. */
  get newDots() {
    return this.current()?.dots.slice(dotsIn(this.player.movie.scenes[0]).length) ?? [];
  }

  get sliders() {
    const { sliders } = this.player.movie.scenes[0];
    return [sliderCalled(sliders.alpha), sliderCalled(sliders.rho)];
  }

  draw(pen, { movie }) {
    const patch = this.current()?.patch ?? movie.patch;
    const { asked } = movie.scenes[0];
    const [alpha, rho] = this.sliders;
    return drawPlane(pen, movie.plane, {
      patches: patch ? [{ ...patch, colour: "people", label: "This world" }] : [],
      marker: { alpha: alpha?.value ?? asked.alpha, rho: rho?.value ?? asked.rho },
      target: movie.challenge,
      palette: movie.palette,
    });
  }

  /** For the plane's canvas. Dragging there is dragging both sliders. */
  get events() {
    const drag = (place, event) => {
      if (event.buttons !== 1) return;
      const [low, high] = this.player.movie.plane.logAlphas;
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
