import { courierOf } from "../courier.js";
import { listenFor } from "../dom.js";

/** Watches the files that are given to Streamlit's uploader, and names those that are too large. */
export default function render(component) {
  const courier = courierOf(component);
  const watch = ({ target, dataTransfer }) => {
    if (!target.closest?.(".st-key-uploader")) return;
    document.activeElement.blur(); // A group's name that is still being typed counts.
    const files = [...((dataTransfer ?? target).files ?? [])];
    courier.send(files.filter(({ size }) => size > component.data.most).map(({ name }) => name));
  };
  return listenFor(component.parentElement, { change: watch, drop: watch });
}
