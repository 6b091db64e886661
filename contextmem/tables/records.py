"""JSON, as jsPsych and JATOS save it: a list of records, or one list or record after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.tables.grid import Grid, Room

BETWEEN_VALUES = re.compile(r"[\s,]*")


def record_grids(name: str, text: str) -> list[Grid]:
    """A grid for each list of records. JATOS writes one for each participant."""
    room = Room()
    try:
        values = list(_values(text, name, room))
        lists = [_records(value, name, room) for value in values]
        if not any(lists):  # Each value is itself a record.
            lists = [
                [_flat(value) for value in values if isinstance(value, dict)] * (len(values) > 1)
            ]
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON: {error.msg}, on line {error.lineno}") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a table") from None
    grids = []
    for number, records in enumerate(filter(None, lists), 1):
        header = list(dict.fromkeys(chain.from_iterable(records)))
        room.check(name, len(records), len(header))
        rows = ([record.get(key, "") for key in header] for record in records)
        grids.append(room.fill(Grid(name, f"result {number}"), enumerate(chain([header], rows))))
    return grids


def _values(text: str, name: str, room: Room) -> Iterator[Any]:
    # Numbers stay as they were written, like every other cell.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    room.check(name, text.count("{") // 4, 1)  # Before millions of tiny records fill the memory.
    room.check(name, text.count("[") // 4, 1)
    place = count = 0
    while (place := BETWEEN_VALUES.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        value, place = decoder.raw_decode(text, place)
        count += 1
        room.check(name, count, 1)
        checkpoint()
        yield value


def _records(value: Any, name: str, room: Room) -> list[dict[str, str]]:
    """From a list of records, or an object that holds one beside facts such as the participant."""
    if _is_records(value):
        room.check(name, len(value), 1)
        # A list of participants, each with a list of trials, has nothing but such objects.
        if all("trials" in each and _is_records(each["trials"]) for each in value):
            return [record for each in value for record in _records(each, name, room)]
        return [_flat(record) for record in value]
    if not isinstance(value, dict):
        return []
    if lists := [key for key in value if _is_records(value[key])]:
        longest = max(lists, key=lambda key: len(value[key]))
        facts = _flat({key: fact for key, fact in value.items() if key not in lists})
        room.check(name, len(value[longest]), len(facts))
        return [facts | record for record in _records(value[longest], name, room)]
    return []


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    checkpoint()
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{prefix}{key}."[:200])
        elif isinstance(value, list):
            cells[prefix + key] = json.dumps(value).replace('"', "")
        elif value is not None:
            cells[prefix + key] = str(value).encode(errors="replace").decode()
    return cells
