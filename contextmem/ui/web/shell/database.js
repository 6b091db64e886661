// Version 1: one object store, from a key to { revision, text }.
const NAME = "contextmem";
const VERSION = 1;
const ITEMS = "items";

const otherTabs = new BroadcastChannel(NAME);
let database = null;

const done = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = ({ target }) => reject(target.error);
  });

async function open() {
  const opening = indexedDB.open(NAME, VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore(ITEMS);
  const opened = await done(opening);
  // Holding on would block another tab that upgrades or deletes it.
  opened.onversionchange = () => opened.close();
  return opened;
}

async function items(mode) {
  const begin = (opened) => opened.transaction(ITEMS, mode, { durability: "strict" });
  try {
    database ??= open();
    return begin(await database).objectStore(ITEMS);
  } catch {
    database = open(); // A browser may close the connection at any time, as Safari does.
    return begin(await database).objectStore(ITEMS);
  }
}

export const keys = async () => done((await items("readonly")).getAllKeys());
export const read = async (key) => done((await items("readonly")).get(key));

/** All of the changes or none. It resolves once they are on the disk. */
export async function write(changes) {
  const store = await items("readwrite");
  for (const { key, revision, text } of changes)
    if (text === null) store.delete(key);
    else store.put({ revision, text }, key);
  await done(store.transaction, "oncomplete");
  otherTabs.postMessage(changes.map((change) => change.key));
}

/** `changed` is given the keys that another tab has written. */
export function watch(changed) {
  otherTabs.onmessage = ({ data }) => changed(data);
}
