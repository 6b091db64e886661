"""The real subjects (Robbins, Hemmer & Tang, 2014). They may not be redistributed, only fetched."""

import hashlib
import os
from pathlib import Path

import platformdirs

from contextmem.core.errors import InputError

SOURCE = (
    "https://raw.githubusercontent.com/kleinschmidt/dots-contexts-recall-prediction/"
    "78513057a04baef0c475abc392de2dfd00574be1/data/"
)
PUBLISHED_FILES = {
    "dots2014_recall.csv": "01dedc8f96ce90d980c98e15e6bc9790f5c5a880dfa0509155117f283d519ffa",
    "dots2014_prediction.csv": "1622c758b92e1d802538ce3069902f53e17fbb11cd8f3d5cdf04877a04831cd4",
}


def cache_folder() -> Path:
    return Path(os.environ.get("CONTEXTMEM_CACHE") or platformdirs.user_cache_dir("contextmem"))


def fetched() -> list[Path]:
    """Both files, if both are in the cache and intact; otherwise none."""
    paths = [cache_folder() / name for name in PUBLISHED_FILES]
    try:
        digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
    except OSError:
        return []
    return paths if digests == list(PUBLISHED_FILES.values()) else []


def fetch() -> Path:
    """Download whichever file is missing or damaged, and return the folder that holds them."""
    import pooch  # Slow to import, and seldom needed.

    pooch.get_logger().setLevel("WARNING")
    store = pooch.create(cache_folder(), SOURCE, registry=PUBLISHED_FILES)
    for name in PUBLISHED_FILES:
        try:
            store.fetch(name, downloader=pooch.HTTPDownloader(timeout=15))
        except (OSError, ValueError) as error:
            raise InputError(
                f"Could not fetch {name}: {_cause(error)}. To add the data by hand, save "
                f"{' and '.join(SOURCE + name for name in PUBLISHED_FILES)} in {cache_folder()}"
            ) from error
    return cache_folder()


def _cause(error: Exception) -> str:
    from requests import exceptions

    match error:
        case exceptions.ProxyError() | exceptions.InvalidProxyURL():
            return "the proxy could not be used; check HTTPS_PROXY"
        case exceptions.SSLError():
            return (
                "no secure connection could be made. If your network has a certificate of its "
                "own, name it in REQUESTS_CA_BUNDLE"
            )
        case exceptions.HTTPError():
            return f"the server answered {error.response.status_code}"
        case exceptions.ChunkedEncodingError():
            return "the connection broke part of the way through"
        case exceptions.RequestException():
            return "there is no network, or the server could not be reached"
        case ValueError():
            return "the download does not match its published hash, as when a login page answers"
    cause = getattr(error.__cause__ or error, "strerror", None) or "permission denied"
    return (
        f"the folder {cache_folder()} cannot be written ({cause}); set CONTEXTMEM_CACHE to another"
    )
