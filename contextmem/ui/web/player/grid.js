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
  isExact = false;
  wanted = [];

  /** See plotting/offline.py for what these hold. */
  constructor(descriptions, stops, cells) {
    Object.assign(this, { stops, cells });
    const sliders = descriptions.map((about) => {
      const slider = new Slider(about);
      slider.describe(about);
      slider.show(about.value);
      return slider.root;
    });
    this.root = element("div", { class: "cm-sliders" }, ...sliders);
  }

  isOpen() {
    return this.cells.length > 0;
  }

  stopsFor() {
    return this.stops;
  }

  /** One cell is unpacked at a time, so that the picture is drawn in between. */
  async want(_about, wanted) {
    this.wanted = wanted;
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.wanted.length) {
      const { question, receive } = this.wanted.shift();
      const place = Object.entries(this.stops).reduce(
        (before, [name, stops]) => before * stops.length + stops.indexOf(question.settings[name]),
        0,
      );
      receive((await unpack(fromBase64(this.cells[place]))).result);
    }
    this.isBusy = false;
  }
}
