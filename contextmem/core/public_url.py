"""The address at which visitors reach the app, when a proxy stands in front of it."""

import os
from urllib.parse import urlsplit

from contextmem.core.errors import InputError

VARIABLE = "CONTEXTMEM_PUBLIC_URL"
USUAL_PORTS = {"http": 80, "https": 443}


def public_url(given: str | None = None) -> str:
    """As a browser would write it, with no slash at the end. Empty if there is none."""
    if not (text := given or os.environ.get(VARIABLE, "")):
        return ""
    try:
        url = urlsplit(text.strip())
        if url.scheme in USUAL_PORTS and url.hostname and not (url.query or url.username):
            host = url.netloc.lower().encode("idna").decode()
            host = host.removesuffix(f":{url.port}" * (url.port == USUAL_PORTS[url.scheme]))
            return f"{url.scheme}://{host}{url.path}".rstrip("/")
    except ValueError:
        pass
    raise InputError(f"the public URL must look like https://lab.example:8443, not {text!r}")
