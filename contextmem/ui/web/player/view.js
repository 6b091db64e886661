import { outboxOf } from "../outbox.js";

const SETTLING_MS = 120;
const links = new Map();

/** What a player shows, as text, kept the same in Python: the trial, and the drawing's choices. */
class ViewLink {
  known = null;
  onNew = () => {};

  /** Called on every picture that holds still. */
  report(view) {
    clearTimeout(this.timer);
    if (!this.known || Object.keys(this.known).every((name) => this.known[name] === view[name]))
      return;
    this.timer = setTimeout(() => {
      this.known = Object.fromEntries(Object.keys(this.known).map((name) => [name, view[name]]));
      this.outbox.send(this.known);
    }, SETTLING_MS);
  }
}

export function viewLink(player) {
  if (!links.has(player)) links.set(player, new ViewLink());
  return links.get(player);
}

export default function render(component) {
  const { parentElement, data } = component;
  const link = viewLink(data.player);
  if (!parentElement.outbox) link.known = null;
  link.outbox = outboxOf(component);
  if (!link.outbox.waiting && JSON.stringify(data.view) !== JSON.stringify(link.known)) {
    link.known = data.view;
    link.onNew(data.view);
  }
  return () => {
    // A newer mount may have taken the link over already.
    if (!parentElement.isConnected && link.outbox === parentElement.outbox) link.known = null;
  };
}
