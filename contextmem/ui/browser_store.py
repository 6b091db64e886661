"""What a visitor keeps, as texts by key. The original is in their browser, and never on our disk.

The session holds a copy. Changes wait here until web/shell/store.js says that it has made them.
"""

import secrets
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.ui.components import mount_with_courier

MAX_CHARACTERS = 40 * 2**20
REFUSED = (
    "This browser is not storing your data, perhaps because it is in private mode or full. What "
    "you add will be gone when you reload."
)


class Item(NamedTuple):
    revision: str
    text: str | None  # None, in a change, removes it.


@dataclass
class BrowserStore:
    is_open: bool = False  # Whether the browser has said what it holds.
    has_news: bool = False  # Whether there are changes that it has not been sent.
    _items: dict[str, Item] = field(default_factory=dict)
    _changes: dict[str, Item] = field(default_factory=dict)
    _unsaved: dict[str, Item] = field(default_factory=dict)

    @property
    def is_refusing(self) -> bool:
        return any(item.text is not None for item in self._unsaved.values())

    def items(self, prefix: str = "") -> dict[str, Item]:
        latest = self._items | self._unsaved | self._changes
        return {
            key: item
            for key, item in latest.items()
            if key.startswith(prefix) and item.text is not None
        }

    def get(self, key: str) -> str | None:
        item = self.items(key).get(key)
        return item and item.text

    def change(self, texts: dict[str, str | None]) -> None:
        """Put each text under its key, or remove the key for None. It is all or nothing."""
        after = {key: item.text for key, item in self.items().items()} | texts
        if any(texts.values()) and sum(len(text or "") for text in after.values()) > MAX_CHARACTERS:
            raise InputError(
                f"The app keeps at most {MAX_CHARACTERS // 2**20} MB for one visitor. Remove some "
                "data, or use the library."
            )
        self._changes |= {key: Item(secrets.token_hex(8), text) for key, text in texts.items()}
        self.has_news |= bool(texts)

    def for_the_browser(self) -> dict[str, Any]:
        self.has_news = False
        return {
            "isOpen": self.is_open,
            "known": {key: item.revision for key, item in self._items.items()},
            "changes": [{"key": key, **item._asdict()} for key, item in self._changes.items()],
        }

    def hear(self, message: dict[str, Any]) -> None:
        handled = {
            key: item for key, item in self._changes.items() if item.revision in message["handled"]
        }
        self._unsaved = {key: item for key, item in self._unsaved.items() if key not in handled}
        written = {} if message.get("refused") else handled
        self._unsaved |= {key: item for key, item in handled.items() if key not in written}
        sent = {
            key: Item(str(item["revision"]), str(item["text"]))
            for key, item in message["items"].items()
        }
        self._items = {
            key: item
            for key, item in (self._items | written | sent).items()
            if item.text is not None and (key in written or key not in message["gone"])
        }
        self._changes = {key: item for key, item in self._changes.items() if key not in handled}
        self.is_open = True


def store() -> BrowserStore:
    return st.session_state.setdefault("browser_store", BrowserStore())


def connect() -> None:
    mount_with_courier("shell/store.js", "store", store().for_the_browser(), store().hear)


def wait_until_open() -> None:
    """For a page that needs what the browser holds. Its first message reruns the page."""
    if not store().is_open:
        st.caption("Opening your data…")
        st.stop()
