"""The addresses at which this app is reached. Nothing is looked up on a network."""

import logging
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from starlette.requests import HTTPConnection

from contextmem.core.public_url import public_url

# Adapters that lead only to this machine's own containers and virtual machines, or to a tunnel.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "vmware", "tun", "utun")


def is_from_this_app(connection: HTTPConnection) -> bool:
    """Browsers always say which site is asking."""
    host = connection.headers.get("host", "").lower()
    origin = connection.headers.get("origin", f"http://{host}").lower()
    public = "/".join(public_url().split("/")[:3])
    if origin in (f"http://{host}", f"https://{host}") or (public and origin == public):
        return True
    logging.getLogger("contextmem").warning(
        "Refused a request from %.100r. If that is this app behind a proxy, give --public-url.",
        origin,
    )
    return False


def reachable_urls(page_url: str, listening_on: str | None) -> list[str]:
    """The likeliest first. There are none if only this machine can connect."""
    url = urlsplit(page_url)._replace(query="", fragment="")
    if public := public_url():
        return [f"{public}/{url.path.rpartition('/')[2]}"]
    if not _is_local(url.hostname or ""):
        return [url.geturl()]  # It has already carried this visitor, perhaps through a proxy.
    if listening_on and not _is_local(listening_on):
        hosts = [f"[{listening_on}]" if ":" in listening_on else listening_on]
    elif listening_on in (None, "", "0.0.0.0", "::"):
        hosts = own_addresses()
    else:
        return []
    port = f":{url.port}" if url.port else ""
    return [url._replace(netloc=host + port).geturl() for host in hosts]


def own_addresses() -> list[str]:
    found = [
        (any(word in adapter.nice_name.lower() for word in VIRTUAL), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4 and not _is_local(each.ip) and not ip_address(each.ip).is_link_local
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost") or not host
