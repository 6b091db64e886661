import { element } from "../dom.js";
import { unpack } from "./payload.js";
import { Slider } from "./slider.js";

export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** Stands in for the live socket on an offline page, with answers that Python has worked out. */
export class Grid {
  isOpen = true;

  /** See plotting/offline.py for what these hold. */
  constructor(descriptions, cells) {
    this.cells = cells;
    this.sliders = descriptions.map((about) => {
      const snap = (value) => slider.show(about.stops[slider.nearest(value)]);
      const slider = new Slider(about, { settled: snap });
      slider.describe(about);
      slider.show(about.value);
      return slider;
    });
    this.root = element("div", { class: "cm-sliders" }, ...this.sliders.map(({ root }) => root));
  }

  async ask() {
    const stops = this.sliders.map((slider) => slider.nearest(slider.value));
    const variant = stops.pop();
    const place = stops.reduce(
      (before, stop, at) => before * this.sliders[at].about.stops.length + stop,
      0,
    );
    if (place !== this.place) this.cell = unpack(fromBase64(this.cells[place]));
    this.place = place;
    const { scene, variants } = await this.cell;
    return { scenes: [Object.assign(scene, variants[variant])] };
  }
}
