"""Small pieces of the sentences that users read."""

from collections.abc import Iterable


def some_of(items: Iterable[object], most: int = 4) -> str:
    listed = [str(item)[:60] for item in items]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def count_of(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"
