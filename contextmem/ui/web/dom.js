/** An element with attributes and children. Strings become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Listen to the whole page, in place of the listeners from the last render. Returns their end. */
export function listenFor(owner, listeners) {
  owner.listening?.abort();
  const listening = new AbortController();
  owner.listening = listening;
  for (const [type, listener] of Object.entries(listeners))
    addEventListener(type, listener, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
