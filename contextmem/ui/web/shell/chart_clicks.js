import { listenFor } from "../dom.js";
import { outboxOf } from "../outbox.js";

const SLIP_PIXELS = 8;

/**
 * Sends where a chart was clicked, as shares of its width and height from the bottom left. Plotly's
 * own click is on whatever was last hovered over, which on a touch screen is the tap before.
 */
export default function render(component) {
  const outbox = outboxOf(component);
  let down = null;
  return listenFor(component.parentElement, {
    pointerdown(event) {
      down = event;
    },
    pointerup({ clientX, clientY, button }) {
      const area = down?.target.closest(`.st-key-${component.data.chart} .nsewdrag`);
      if (!area || button) return;
      if (Math.hypot(clientX - down.clientX, clientY - down.clientY) > SLIP_PIXELS) return;
      const { left, bottom, width, height } = area.getBoundingClientRect();
      outbox.send([(clientX - left) / width, (bottom - clientY) / height]);
    },
  });
}
