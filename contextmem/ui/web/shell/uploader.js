import { listenFor } from "../dom.js";
import { outboxOf } from "../outbox.js";
import { isRunning } from "../streamlit.js";

// Streamlit loses an upload if a rerun starts just as it does, so nothing here may cause one then.
const CLEAR_MS = 1500;
const COMMITTING_MS = 300;

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const isUploader = (target) => Boolean(target.closest?.(".st-key-uploader"));
const typing = () => document.querySelector("input[type=text]:focus");

/** Commits a group's name that is still being typed, and names the files that are too large. */
export default function render(component) {
  const { parentElement, data } = component;
  const outbox = outboxOf(component);

  async function noteTooLarge(files) {
    const names = [...files].filter(({ size }) => size > data.most).map(({ name }) => name);
    if (names.join() === (parentElement.tooLarge ?? "")) return;
    parentElement.tooLarge = names.join();
    await pause(CLEAR_MS);
    outbox.send(names);
  }

  return listenFor(parentElement, {
    dragenter: () => typing()?.blur(),
    drop: ({ target, dataTransfer }) => isUploader(target) && noteTooLarge(dataTransfer.files),
    async change(event) {
      const { target } = event;
      if (!isUploader(target)) return;
      noteTooLarge(target.files);
      if (!typing()) return;
      event.stopPropagation();
      typing().blur();
      do await pause(COMMITTING_MS);
      while (isRunning());
      target.dispatchEvent(new Event("change", { bubbles: true }));
    },
  });
}
