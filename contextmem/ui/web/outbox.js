import { isConnected } from "./streamlit.js";

const RETRY_MS = 700;
const BYTES_PER_MS = 1000; // A long message gets longer to arrive.

/**
 * Sends a component's newest message to Python until a receipt comes back. A rerun can swallow a
 * message, and a restarted server ignores the first. ui/components.py is the other end.
 */
export class Outbox {
  waiting = null;

  constructor(node) {
    this.node = node;
  }

  /** Call on every render. */
  update({ data, setStateValue }) {
    this.setStateValue = setStateValue;
    if (this.waiting?.id === data.receipt) this.waiting = null;
  }

  send(content) {
    this.waiting = { id: `${Date.now()}-${Math.random()}`, content };
    this.size = JSON.stringify(content).length;
    this.attempt();
  }

  attempt() {
    clearTimeout(this.retry);
    if (!this.waiting || !this.node.isConnected) return;
    if (isConnected()) this.setStateValue("message", { ...this.waiting, at: Date.now() });
    this.retry = setTimeout(() => this.attempt(), RETRY_MS + this.size / BYTES_PER_MS);
  }
}

/** The component's own, brought up to date. Call on every render. */
export function outboxOf(component) {
  const { parentElement } = component;
  parentElement.outbox ??= new Outbox(parentElement);
  parentElement.outbox.update(component);
  return parentElement.outbox;
}
