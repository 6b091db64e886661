"""The files in web/."""

import re
from functools import cache
from pathlib import Path

WEB = Path(__file__).parent / "web"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+?)";\n', re.MULTILINE)


@cache
def read_asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """A module joined with all it imports: a component and an exported page each take one text."""
    joined: dict[str, str] = {}

    def include(name: str) -> None:
        for imported in IMPORT.findall(read_asset(name)):
            include(imported)
        joined.setdefault(name, IMPORT.sub("", read_asset(name)))

    include(entry)
    return "\n".join(joined.values())
