"""Starting the app from the `contextmem` command."""

import os
import socket
from typing import Any
from urllib.parse import urlsplit

from contextmem.core.errors import InputError
from contextmem.core.paths import APP_FOLDER
from contextmem.core.public_url import VARIABLE, public_url

EVERY_INTERFACE = ("0.0.0.0", "::")


def serve(options: dict[str, Any]) -> None:
    if "data" in options or os.environ.get("CONTEXTMEM_DATA"):
        from contextmem.spatial.commands import hand_data_to_app

        hand_data_to_app(options)

    host = options["host"]
    port = options.get("port")
    _check_address(host, port)
    flags = {"server.address": host, "browser.gatherUsageStats": "false"}
    if port is not None:
        flags["server.port"] = port
    if options["no_browser"]:
        flags["server.headless"] = "true"
    if host in EVERY_INTERFACE:  # Or Streamlit would ask a web service for this machine's address.
        flags["browser.serverAddress"] = "127.0.0.1"
    if public := public_url(options.get("public_url")):
        os.environ[VARIABLE] = public
        flags["server.corsAllowedOrigins"] = public  # Streamlit has an origin check of its own.
        if path := urlsplit(public).path:
            flags["server.baseUrlPath"] = path

    from streamlit.web.cli import main as streamlit

    streamlit(
        ["run", str(APP_FOLDER / "app.py"), *(f"--{name}={value}" for name, value in flags.items())]
    )


def _check_address(host: str, port: int | None) -> None:
    try:
        family = socket.getaddrinfo(host, None)[0][0]
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, OverflowError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(
            f"cannot listen on {host}, port {port or 8501}: {cause.split(' (')[0]}"
        ) from None
