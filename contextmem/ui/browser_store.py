"""What a visitor keeps, as texts by key. The original is in their browser, and never on our disk.

The browser lists all that it holds, but sends a person's data only when a page asks for it. Changes
wait here until web/shell/store.js says that it has made them. They travel in batches, but are made
together, so that a reload cannot leave half of a file or half of a renamed group.
"""

import logging
import secrets
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.ui import link
from contextmem.ui.components import mount

MAX_CHARACTERS = 40 * 2**20
BATCH_CHARACTERS = 6 * 2**20  # In one message, either way. Streamlit's limit is 25 MB.
QUIET_SECONDS = 0.4
PATIENCE_SECONDS = 60
REFUSED = (
    "This browser is not storing your data, perhaps because it is in private mode or full. What "
    "you add will be gone when you reload."
)


class Item(NamedTuple):
    revision: str
    text: str | None  # None, in a change, removes it.
    size: int  # Of the whole text.
    is_whole: bool = True  # If not, `text` is a person's JSON with its lists cut out.


@dataclass
class BrowserStore:
    is_open: bool = False  # Whether the browser has listed what it holds.
    has_news: bool = False  # Whether there are changes that it has not been sent.
    wanted: frozenset[str] = frozenset()  # The keys whose whole text a page is waiting for.
    _stored: dict[str, Item] = field(default_factory=dict)
    _changes: dict[str, Item] = field(default_factory=dict)
    _received: frozenset[str] = frozenset()  # The revisions that the browser has, and will write.
    _refused: dict[str, Item] = field(default_factory=dict)

    def items(self, prefix: str = "") -> dict[str, Item]:
        latest = self._stored | self._refused | self._changes
        return {
            key: item
            for key, item in latest.items()
            if key.startswith(prefix) and item.text is not None
        }

    def get(self, key: str) -> str | None:
        item = self._changes.get(key) or self._refused.get(key) or self._stored.get(key)
        return item and item.text

    def state_of(
        self, keys: Collection[str] | None = None
    ) -> Literal["saving", "refused", "saved"]:
        """Of these keys, or of everything."""
        asked = self._changes | self._refused if keys is None else keys
        if any(key in self._changes for key in asked):
            return "saving"
        return "refused" if any(key in self._refused for key in asked) else "saved"

    def change(self, texts: dict[str, str | None]) -> None:
        """Put each text under its key, or remove the key for None."""
        new = {
            key: Item(secrets.token_hex(8), text, len(text or "")) for key, text in texts.items()
        }
        before = self.items()
        sizes = [sum(item.size for item in items.values()) for items in (before, before | new)]
        if sizes[1] > max(sizes[0], MAX_CHARACTERS):
            raise InputError(
                f"The app keeps at most {MAX_CHARACTERS // 2**20} MB for one visitor. Remove some "
                "data, or use the Python library."
            )
        if any(item.size > BATCH_CHARACTERS for item in new.values()):
            raise InputError(f"One person's data may be at most {BATCH_CHARACTERS // 2**20} MB.")
        self._changes |= new
        self.has_news |= bool(texts)

    def for_the_browser(self) -> dict[str, Any]:
        self.has_news = False
        batch = []
        room = BATCH_CHARACTERS
        for key, item in self._changes.items():
            if item.revision in self._received:
                continue
            if (room := room - item.size) < 0:
                break
            batch.append({"key": key, "revision": item.revision, "text": item.text})
        return {
            "isOpen": self.is_open,
            "batch": BATCH_CHARACTERS,
            "known": {key: item.revision for key, item in self._stored.items()},
            "wanted": sorted(self.outlined(self.wanted)),
            "pending": [item.revision for item in self._changes.values()],
            "changes": batch,
        }

    def outlined(self, keys: Iterable[str]) -> dict[str, Item]:
        """Those of which only an outline is here."""
        items = self.items()
        return {key: items[key] for key in keys if key in items and not items[key].is_whole}

    def hear(self, message: dict[str, Any]) -> None:
        for failure in message["failures"][:10]:
            logging.getLogger("contextmem").warning("A browser's storage failed: %.200r", failure)
        stored = {key: item for key, item in self._stored.items() if key not in message["gone"]}
        for key, sent in message["items"].items():
            item = Item(
                str(sent["revision"]), str(sent["text"]), int(sent["size"]), sent["isWhole"]
            )
            if item.is_whole or key not in stored or stored[key].revision != item.revision:
                stored[key] = item
        answered = {*message["written"], *message["refused"]}
        handled = {key: item for key, item in self._changes.items() if item.revision in answered}
        refused = {key: item for key, item in self._refused.items() if key not in handled}
        for key, item in handled.items():
            if item.revision in message["written"]:
                stored[key] = item
            elif item.text is not None:
                refused[key] = item
        self._stored = {key: item for key, item in stored.items() if item.text is not None}
        self._refused = refused
        self._received = frozenset(message["received"])
        self._changes = {key: item for key, item in self._changes.items() if key not in handled}
        self.is_open |= message["isComplete"]
        if any(item.text is None and key in self._stored for key, item in handled.items()):
            link.notify("This browser would not remove that. Reload the page, and try again.")


def store() -> BrowserStore:
    return st.session_state.setdefault("browser_store", BrowserStore())


def connect(sources: Sequence[str]) -> None:
    """`sources` are the modules of web/ that keep items of their own."""
    data = store().for_the_browser() | {"sources": sources}
    mount("shell/store.js", "store", data, store().hear)


def wait_until_open() -> None:
    """For a page that needs to know what the browser holds."""
    if not store().is_open:
        _wait_for_the_browser(0)


def wait_for_texts(keys: Collection[str]) -> None:
    """Returns only if each of these is whole. Otherwise the page runs again when more has come."""
    if missing := store().outlined(keys):
        if not store().wanted.issuperset(missing):
            store().wanted = frozenset(missing)
            st.rerun()
        _wait_for_the_browser(1 - len(missing) / len(keys))


def _wait_for_the_browser(share: float) -> NoReturn:
    """Its next message interrupts this. Stopping the script instead would empty the page."""
    if store().has_news:
        st.rerun()
    started = time.monotonic()
    while (waited := time.monotonic() - started) < PATIENCE_SECONDS:
        slot = st.session_state["status_slot"]  # This raises once there is a newer run.
        if share or waited > QUIET_SECONDS:
            slot.progress(share, "Opening your data…")
        time.sleep(0.1)
    raise InputError("This browser has not sent your data. Reload the page.")
