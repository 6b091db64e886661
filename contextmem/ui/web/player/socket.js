import { unpack } from "./payload.js";

const RETRY_MS = 1000;

/** The line to ui/live.py. Only the newest question is ever answered. */
class LiveSocket {
  asked = 0;
  failedAt = -Infinity;

  /** Whether it is ready for a question. If not, it starts to connect. */
  get isOpen() {
    if (!this.socket && performance.now() - this.failedAt > RETRY_MS) this.connect();
    return this.socket?.readyState === WebSocket.OPEN;
  }

  connect() {
    const address = new URL("live", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = async ({ data }) => {
      const reply = await unpack(data);
      if (reply.id === this.asked) this.resolve(reply.error ? null : reply);
    };
    this.socket.onclose = () => {
      this.socket = null;
      this.failedAt = performance.now();
      this.resolve?.(null);
    };
  }

  /** The reply, or null if there is none or a newer question has been asked. */
  ask(question) {
    this.resolve?.(null);
    this.socket.send(JSON.stringify({ ...question, id: ++this.asked }));
    return new Promise((resolve) => (this.resolve = resolve));
  }
}

export const liveSocket = new LiveSocket();
