import { unpack } from "./payload.js";
import { evenStops } from "./stops.js";

const RETRY_MS = 1000;

/** The line to ui/live.py, which describes its messages. */
export class LiveSocket {
  isExact = true; // It can answer for any setting, and not only at stops.
  ids = new Map(); // Of the questions that the server has, by the function that takes the answer.
  lastId = 0;
  failedAt = -Infinity;

  /** If it is not open, it starts to connect. `changed` hears when it opens or closes. */
  isOpen(changed) {
    this.changed = changed;
    if (!this.socket && performance.now() - this.failedAt > RETRY_MS) this.connect();
    return this.socket?.readyState === WebSocket.OPEN;
  }

  connect() {
    const address = new URL("live", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => this.changed();
    this.socket.onmessage = async ({ data }) => {
      const id = new DataView(data).getUint32(0, true);
      const [receive] = [...this.ids].find(([, each]) => each === id) ?? [];
      receive?.((await unpack(new Uint8Array(data, 4))).result ?? null);
    };
    this.socket.onclose = () => {
      Object.assign(this, { socket: null, ids: new Map(), failedAt: performance.now() });
      this.changed();
    };
  }

  stopsFor(name, slider) {
    return { [name]: evenStops(slider) };
  }

  /** `wanted` is a list of { question, receive }, and replaces the list before. */
  want(about, wanted) {
    const known = this.ids;
    this.ids = new Map(wanted.map(({ receive }) => [receive, known.get(receive) ?? ++this.lastId]));
    const order = [...this.ids.values()].join();
    const questions = wanted.map(({ question: { isAhead, ...question }, receive }) => ({
      ...question,
      id: this.ids.get(receive),
    }));
    if (order !== (this.order ?? "")) this.socket.send(JSON.stringify({ ...about, questions }));
    this.order = order;
  }
}

export const liveSocket = new LiveSocket();
