import { element } from "../dom.js";
import { outboxOf } from "../outbox.js";
import {
  isConnected,
  ST_BUTTON,
  ST_CHART,
  ST_CLOSE_SIDEBAR,
  ST_MAIN,
  ST_PAGE_LINK,
  ST_TOP_BAR,
  watchConnection,
} from "../streamlit.js";

const QUIET_MS = 6000; // By when the first picture has usually come.
let isFetching = false;
let pressed = {};

/** Tells Python what kind of screen this is, so that figures can be laid out for it. */
export default function render(component) {
  const { parentElement, data } = component;
  const outbox = outboxOf(component);
  // Streamlit adds a history entry for every change of setting, which would trap the Back button.
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname;
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, address);
  };

  const phone = matchMedia("(max-width: 700px)");
  const large = matchMedia("(min-width: 1800px)");
  const kind = () => (phone.matches ? "phone" : large.matches ? "large" : "usual");
  const report = () => outbox.send(kind());

  parentElement.stopWatching?.();
  const listening = new AbortController();
  for (const query of [phone, large])
    query.addEventListener("change", report, { signal: listening.signal });
  addEventListener("click", ignoreStrayClick, { capture: true, signal: listening.signal });
  addEventListener("click", keepInSight, { capture: true, signal: listening.signal });
  addEventListener("click", closeMenu, { signal: listening.signal });
  loadAhead(data, listening.signal);
  // A restarted server would ignore the visitor's first move, so give it a rerun to start from.
  const reconnecting = watchConnection(() => isConnected() && report());
  parentElement.stopWatching = () => {
    listening.abort();
    reconnecting.disconnect();
  };

  if (kind() !== data.known && !outbox.waiting) report();
  return parentElement.stopWatching;
}

/** Plotly would stall a drag as it starts, so it waits until the pointer heads for another page. */
function loadAhead({ plotly, opensOnAChart }, signal) {
  import("../dots/dots.js");
  for (const file of plotly) {
    const { href } = new URL(`static/js/${file}`, location.href);
    const start = () => import(href).catch(() => {});
    if (opensOnAChart) start();
    addEventListener("pointerover", ({ target }) => target.closest?.(ST_TOP_BAR) && start(), {
      signal,
    });
    const link = element("link", { rel: "modulepreload", href });
    if (!isFetching) setTimeout(() => document.head.append(link), QUIET_MS);
    isFetching = true;
  }
}

/** Half of a double click must not press the button that has just taken the first one's place. */
function ignoreStrayClick(event) {
  const button = event.target.closest(ST_BUTTON);
  const isAnother = button !== pressed.button || button?.textContent !== pressed.label;
  if (button && event.detail === 2 && isAnother) event.stopImmediatePropagation();
  pressed = { button, label: button?.textContent };
}

/** On a phone, the controls lie over the bottom of the page, and what they change may be off it. */
function keepInSight({ target }) {
  if (!target.closest(".st-key-controls")) return;
  if (target.closest(`.st-key-tour ${ST_BUTTON}`))
    document.querySelector(ST_MAIN).scrollTo({ top: 0 });
  if (target.closest("summary")?.parentElement.open !== false) return;
  const pictures = [...document.querySelectorAll(`.cm-panel, ${ST_CHART}`)];
  const top = (picture) => picture.getBoundingClientRect().top;
  const [first] = pictures.filter((picture) => picture.offsetWidth).sort((a, b) => top(a) - top(b));
  if (first && top(first) > 100) first.scrollIntoView({ behavior: "smooth" });
}

/** On a narrow screen the pages are listed in the sidebar, which would go on covering them. */
function closeMenu({ target }) {
  if (target.closest(ST_PAGE_LINK)) document.querySelector(ST_CLOSE_SIDEBAR)?.click();
}
