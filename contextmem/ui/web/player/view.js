import { courierOf } from "../courier.js";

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
      this.courier.send(this.known);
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
  if (!parentElement.courier) link.known = null;
  link.courier = courierOf(component);
  if (!link.courier.waiting && JSON.stringify(data.view) !== JSON.stringify(link.known)) {
    link.known = data.view;
    link.onNew(data.view);
  }
  return () => {
    // A newer mount may have taken the link over already.
    if (!parentElement.isConnected && link.courier === parentElement.courier) link.known = null;
  };
}
