"""What the commands that read tables share."""

from pathlib import Path
from typing import Any

from contextmem.core import output
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.files import data_files, would_be_read
from contextmem.tables.people import Loaded, Member

Options = dict[str, Any]


def given(options: Options, *names: str) -> Options:
    return {name: options[name] for name in names if name in options}


def chosen(loaded: Loaded[Member], options: Options) -> list[Member]:
    """Those named with --group and --subject, or everyone. It tells what was noticed in reading."""
    members = loaded.members(options.get("group"))
    names = options.get("subject")
    for name in names or ():
        if name not in members:
            raise InputError(f"there is no subject {name!r}; there are {some_of(members, 10)}")
    for note in loaded.notes:
        output.tell(note)
    return [members[name] for name in dict.fromkeys(names or members)]


def check_destination(name: str | None, sources: list[str]) -> None:
    output.check_destination(name, data_files(sources))
    if name and would_be_read(Path(name), sources):
        raise InputError(
            f"{name} is in the folder being read, where it would come back as more subjects: "
            "write it somewhere else"
        )
