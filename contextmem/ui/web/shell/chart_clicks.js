import { Courier } from "../courier.js";

const SLIP_PIXELS = 8;

/**
 * Sends where a chart was clicked, as shares of its width and height from the bottom left. Plotly's
 * own click is on whatever was last hovered over, which on a touch screen is the tap before.
 */
export default function render(component) {
  const { parentElement, data } = component;
  parentElement.courier ??= new Courier(parentElement);
  parentElement.courier.update(component);
  parentElement.listening?.abort();
  const listening = new AbortController();
  parentElement.listening = listening;
  const options = { capture: true, signal: listening.signal };
  let down = null;
  addEventListener("pointerdown", (event) => (down = event), options);
  addEventListener(
    "pointerup",
    ({ clientX, clientY, button }) => {
      const area = down?.target.closest(`.st-key-${data.chart} .nsewdrag`);
      if (
        !area ||
        button ||
        Math.hypot(clientX - down.clientX, clientY - down.clientY) > SLIP_PIXELS
      )
        return;
      const { left, bottom, width, height } = area.getBoundingClientRect();
      parentElement.courier.send([(clientX - left) / width, (bottom - clientY) / height]);
    },
    options,
  );
  return () => listening.abort();
}
