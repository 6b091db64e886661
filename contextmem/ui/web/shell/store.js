import { Courier } from "../courier.js";
import { finishedGames, isGameKey, saves } from "../game/saved.js";

// Version 1: one object store, from a key to { revision, text }. ui/browser_store.py reads the text.
const DATABASE = ["contextmem", 1];
const ITEMS = "items";

const done = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** Keeps the visitor's data in their own browser, and Python's copy of it up to date. */
class Store {
  applied = new Set();
  working = Promise.resolve();
  otherTabs = new BroadcastChannel(DATABASE[0]);

  constructor(node) {
    this.courier = new Courier(node);
    this.otherTabs.onmessage = () => this.syncSoon();
    saves.addEventListener("finished", () => this.syncSoon());
  }

  update(component) {
    this.data = component.data;
    this.courier.update(component);
    this.syncSoon();
  }

  syncSoon() {
    this.working = this.working.then(() => this.sync());
  }

  async sync() {
    if (this.courier.waiting) return; // Its receipt will bring another round.
    const { changes, known, isOpen } = this.data;
    const message = { handled: changes.map((change) => change.revision), items: {}, gone: [] };
    let stored = [];
    try {
      await this.apply(changes.filter((change) => !this.applied.has(change.revision)));
      stored = await this.readAll();
    } catch {
      message.refused = true;
    }
    const items = new Map([...stored, ...finishedGames()]);
    for (const [key, item] of items) if (known[key] !== item.revision) message.items[key] = item;
    const wasRead = (key) => isGameKey(key) || !message.refused;
    message.gone = Object.keys(known).filter((key) => wasRead(key) && !items.has(key));
    const carries = Object.keys(message.items).length > 0;
    // Streamlit repeats a component's last message on every rerun, so follow a full one with an empty one.
    if (!isOpen || changes.length || carries || message.gone.length || this.carried)
      this.courier.send(message);
    this.carried = carries;
  }

  async transaction(mode) {
    if (!this.database) {
      const opening = indexedDB.open(...DATABASE);
      opening.onupgradeneeded = () => opening.result.createObjectStore(ITEMS);
      this.database = await done(opening);
    }
    return this.database.transaction(ITEMS, mode).objectStore(ITEMS);
  }

  async apply(changes) {
    if (!changes.length) return;
    const items = await this.transaction("readwrite");
    for (const { key, revision, text } of changes)
      if (text === null) items.delete(key);
      else items.put({ revision, text }, key);
    await done(items.transaction, "oncomplete");
    for (const { revision } of changes) this.applied.add(revision);
    this.otherTabs.postMessage("changed");
  }

  async readAll() {
    const items = await this.transaction("readonly");
    const [keys, values] = await Promise.all([done(items.getAllKeys()), done(items.getAll())]);
    return new Map(keys.map((key, index) => [key, values[index]]));
  }
}

export default function render(component) {
  component.parentElement.store ??= new Store(component.parentElement);
  component.parentElement.store.update(component);
}
