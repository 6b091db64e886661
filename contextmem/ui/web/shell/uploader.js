import { Courier } from "../courier.js";

/** Watches the files that are given to Streamlit's uploader, and names those that are too large. */
export default function render(component) {
  const { parentElement, data } = component;
  parentElement.courier ??= new Courier(parentElement);
  parentElement.courier.update(component);
  parentElement.listening?.abort();
  const listening = new AbortController();
  parentElement.listening = listening;
  const watch = ({ target, dataTransfer }) => {
    if (!target.closest?.(".st-key-uploader")) return;
    document.activeElement.blur(); // A group's name that is still being typed counts.
    const files = [...((dataTransfer ?? target).files ?? [])];
    parentElement.courier.send(
      files.filter(({ size }) => size > data.most).map(({ name }) => name),
    );
  };
  for (const type of ["change", "drop"])
    addEventListener(type, watch, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
