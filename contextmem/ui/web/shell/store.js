import { Outbox } from "../outbox.js";
import * as database from "./database.js";

const RETRY_MS = 500;
const DAMAGED = { revision: "damaged", text: "" };
const WORTH_KEEPING = /^(dots|reaches|class-1)\//;

const whole = ({ revision, text }) => ({ revision, text, size: text.length, isWhole: true });

async function read(key) {
  const item = await database.read(key);
  if (item === undefined) throw new Error("Another tab has just removed it");
  return typeof item?.text === "string" ? item : DAMAGED;
}

/** A person's JSON without the lists in its `data`, which are nearly all of it. Others stay whole. */
function outline(item) {
  const { text } = item;
  const data = text.indexOf(',"data":{');
  if (data < 0) return whole(item);
  const ends = text.slice(0, text.indexOf("[", data) + 1) + text.slice(text.lastIndexOf("]"));
  return { ...whole(item), text: ends, isWhole: false };
}

/** Keeps the visitor's data in their own browser. ui/browser_store.py is the other end. */
class Store {
  outlines = new Map();
  received = []; // Changes that are waiting for the rest.
  written = new Set(); // Revisions.
  failures = [];
  attempts = 0;

  /** Each of `modules` exports a `source` of more items, with `owns`, `items` and `watch`. */
  constructor(node, modules) {
    this.outbox = new Outbox(node);
    database.watch((keys) => this.syncSoon(keys));
    const failed = (failure) => {
      this.failures.push(failure);
      this.syncSoon();
    };
    this.working = Promise.all(modules.map((module) => import(`../${module}`))).then((loaded) => {
      this.sources = loaded.map(({ source }) => source);
      for (const source of this.sources) source.watch(() => this.syncSoon(), failed);
    });
  }

  update(component) {
    this.data = component.data;
    this.outbox.update(component);
    this.syncSoon();
  }

  syncSoon(changedKeys = []) {
    this.working = this.working.then(() => {
      for (const key of changedKeys) this.outlines.delete(key);
      return this.sync();
    });
  }

  async sync() {
    if (this.outbox.waiting) return; // Its receipt will bring another round.
    const { pending, known, isOpen } = this.data;
    const progress = await this.take(this.data);
    const isListed = await this.list();
    const held = new Map(this.outlines);
    for (const [key, item] of this.sources.flatMap((source) => source.items()))
      held.set(key, whole(item));
    const isKnown = (key) => isListed || this.sources.some((source) => source.owns(key));
    const message = {
      ...progress,
      gone: Object.keys(known).filter((key) => isKnown(key) && !held.has(key)),
      ...(await this.news(held)),
      failures: this.failures.splice(0),
    };
    // A page that needs the list waits for a few more tries before it goes on without.
    message.isComplete &&= isListed || this.attempts > 2;
    const carries = Object.keys(message.items).length > 0;
    const hasNews = carries || pending.length || message.gone.length || message.failures.length;
    // Streamlit repeats a component's last message on every rerun, so follow a full one with an empty one.
    if (hasNews || (!isOpen && message.isComplete) || this.carried) this.outbox.send(message);
    this.carried = carries;
  }

  /** Gather a batch, and write all the pending changes once the last of them has come. */
  async take({ pending, changes }) {
    const known = new Map([...this.received, ...changes].map((each) => [each.revision, each]));
    const unwritten = pending.filter((revision) => !this.written.has(revision));
    this.received = unwritten.map((revision) => known.get(revision)).filter(Boolean);
    const progress = { written: [], refused: [], received: [] };
    if (this.received.length < unwritten.length) {
      const written = pending.filter((revision) => this.written.has(revision));
      return { ...progress, written, received: this.received.map((each) => each.revision) };
    }
    const isWritten = await this.write(this.received.splice(0));
    return { ...progress, [isWritten ? "written" : "refused"]: pending };
  }

  async write(changes) {
    if (!changes.length) return true;
    try {
      await database.write(changes);
    } catch (error) {
      this.failures.push(`Writing: ${error}`);
      return false;
    }
    for (const { key, revision, text } of changes) {
      this.written.add(revision);
      if (text !== null) this.outlines.set(key, outline({ revision, text }));
    }
    // Only for these, because Firefox asks the visitor.
    if (changes.some(({ key, text }) => text && WORTH_KEEPING.test(key)))
      navigator.storage?.persist?.();
    return true;
  }

  /** Bring the outlines up to date, reading only what has changed. */
  async list() {
    try {
      const listed = (await database.keys()).map(async (key) => [
        key,
        this.outlines.get(key) ?? outline(await read(key)),
      ]);
      this.outlines = new Map(await Promise.all(listed));
      return true;
    } catch (error) {
      this.tryAgain(error);
      return false;
    }
  }

  /** A failure to read may pass, so nothing is taken for damaged or gone because of it. */
  tryAgain(error) {
    if (!this.attempts++) this.failures.push(`Reading: ${error}`);
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.syncSoon(), Math.min(this.attempts, 20) * RETRY_MS);
  }

  /** What Python has asked for or not yet heard of, as far as one message can hold it. */
  async news(held) {
    const { known, batch } = this.data;
    const wanted = new Set(this.data.wanted);
    const chosen = [];
    let room = batch;
    for (const [key, item] of held) {
      if (known[key] === item.revision && !wanted.has(key)) continue;
      room -= wanted.has(key) ? item.size : item.text.length;
      if (room < 0 && chosen.length) break;
      chosen.push(key);
    }
    const items = chosen.map(async (key) => {
      if (!wanted.has(key)) return [key, held.get(key)];
      try {
        const item = await read(key);
        this.outlines.set(key, outline(item));
        return [key, whole(item)];
      } catch (error) {
        this.tryAgain(error);
      }
    });
    const sent = (await Promise.all(items)).filter(Boolean);
    return { items: Object.fromEntries(sent), isComplete: room >= 0 };
  }
}

export default function render(component) {
  component.parentElement.store ??= new Store(component.parentElement, component.data.sources);
  component.parentElement.store.update(component);
}
