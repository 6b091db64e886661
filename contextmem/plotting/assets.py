"""The browser code in ui/web/: ES modules, which the app serves as they are."""

import base64
import hashlib
import posixpath
import re
from functools import cache

from contextmem.core.paths import PACKAGE

WEB = PACKAGE / "ui" / "web"
RELATIVE_IMPORT = re.compile(r'(?<= from ")\.[^"]+')


@cache
def read_asset(*names: str) -> str:
    return "".join((WEB / name).read_text(encoding="utf-8") for name in names)


@cache
def streamlit_selectors() -> dict[str, str]:
    return dict(re.findall(r'const (ST_\w+) = "(.+)";', read_asset("streamlit.js")))


@cache
def page_styles(*names: str) -> str:
    """Style sheets, with each name from web/streamlit.js replaced by its selector."""
    return re.sub(r"\.(ST_\w+)", lambda found: streamlit_selectors()[found[1]], read_asset(*names))


@cache
def served_folder() -> str:
    """Named for its content, so that a browser never mixes one release's modules with another's."""
    content = b"".join(path.read_bytes() for path in sorted(WEB.rglob("*.js")))
    return f"web-{hashlib.sha256(content).hexdigest()[:10]}"


def import_map(*entries: str) -> dict[str, str]:
    """For a page with no server: some modules and all that they import, each as a data: address.

    Such an address has no folder, so each import is written out from the top of web/.
    """
    names = list(entries)
    addresses = {}
    for name in names:

        def from_the_top(found: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            imported = posixpath.normpath(posixpath.join(folder, found[0]))
            if imported not in names:
                names.append(imported)
            return imported

        source = RELATIVE_IMPORT.sub(from_the_top, read_asset(name))
        addresses[name] = (
            f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
        )
    return addresses
