"""Finding and opening the files that a path stands for."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

import pandas as pd

from contextmem.core.errors import InputError
from contextmem.tables.limits import MAX_BYTES

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json")
PathLike = str | os.PathLike[str]
Source: TypeAlias = PathLike | Sequence[PathLike] | pd.DataFrame


class File(NamedTuple):
    name: str
    content: bytes


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB a file")


def files_at(path: Source) -> Iterator[File]:
    """The contents of a file, a folder or a list of them, read one at a time.

    A DataFrame counts as the CSV file that it would make, so it gets the same roles and checks.
    """
    if isinstance(path, pd.DataFrame):
        is_labelled = any(name is not None and name not in path for name in path.index.names)
        yield File("DataFrame", path.to_csv(index=is_labelled).encode(errors="replace"))
        return
    try:
        yield from map(_read_file, data_files(path))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def data_files(path: PathLike | Sequence[PathLike]) -> list[Path]:
    """The files that a path, a folder or a list of them stands for."""
    files = []
    is_a_list = isinstance(path, Iterable) and not isinstance(path, str | Mapping)
    for given in cast(Iterable[object], path) if is_a_list else [path]:
        if not isinstance(given, str | os.PathLike):
            kinds = "a file, a folder, a list of them or one DataFrame"
            raise InputError(f"path must be {kinds}, not {type(given).__name__}")
        each = _expanded(given)
        found = sorted(filter(_is_data_file, each.iterdir())) if each.is_dir() else [each]
        if not found:
            raise InputError(f"the folder {each} has no {', '.join(SUFFIXES)} files")
        files += found
    return files


def _read_file(path: Path) -> File:
    check_size(path.name, path.stat().st_size)
    return File(os.fsencode(path.name).decode(errors="replace"), path.read_bytes())


def would_be_read(path: Path, sources: Sequence[PathLike]) -> bool:
    """Whether a file written at `path` would be among the data the next time."""
    folders = {_expanded(source).resolve() for source in sources}
    places = (path.parent.resolve() / path.name, path.resolve())
    return any(place.parent in folders and _has_a_data_name(place) for place in places)


def _expanded(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown user.)


def _is_data_file(path: Path) -> bool:
    return _has_a_data_name(path) and path.is_file()


def _has_a_data_name(path: Path) -> bool:
    is_aside = path.name.lower().startswith((".", "~$", "readme"))
    # An old Excel file counts, so that it is refused instead of a participant going missing.
    return path.suffix.lower() in (*SUFFIXES, ".xls") and not is_aside
