"""What a command prints and writes."""

import io
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from contextmem.core.errors import InputError
from contextmem.core.turns import Task, working_on


def check_destination(name: str | None, files_read: Sequence[Path] = ()) -> None:
    """Refuse, before any computing, a file that cannot be written. None is standard output."""
    if name is None:
        if sys.stdout is None or sys.stdout.closed:
            raise InputError("standard output is closed: name a file with -o")
        return
    with _naming_the_cause(name):
        path = Path(name).resolve()
        if path.is_dir() or name.endswith(("/", os.sep)):
            raise InputError(f"cannot write {name}: it is a folder")
        if path.exists() and any(map(path.samefile, files_read)):
            raise InputError(f"{name} is the data being read: choose another file to write")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {name}: it is read-only")
        if not _is_device(name):
            _draft_beside(path).unlink()


def write(name: str | None, text: str) -> None:
    """A file is either replaced whole or left as it was."""
    if name is None:
        _print(text)
        return
    with _naming_the_cause(name):
        if _is_device(name):
            Path(name).write_text(text, encoding="utf-8")
            return
        path = Path(name).resolve()  # Through a link, replace the file and not the link.
        draft = _draft_beside(path)
        try:
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def tell(note: str) -> None:
    if note and sys.stderr:
        print(f"contextmem: {note}", file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    def show(text: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"\r{text:5}\r", end="", file=sys.stderr, flush=True)

    with working_on(Task(report=lambda share: show(f"{share:.0%}"))):
        yield
    show("")


def _print(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):  # Or Python would fail again as it flushes on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # That one is `contextmem run FILE | head`.
            raise InputError(f"cannot write to standard output: {error.strerror}") from None


def _is_device(name: str) -> bool:
    """Such as /dev/stdout or a pipe, which cannot be replaced."""
    return Path(name).exists() and not Path(name).is_file()


def _draft_beside(path: Path) -> Path:
    draft = path.with_name(f".contextmem-{uuid.uuid4().hex}.part")
    draft.touch()
    return draft


@contextmanager
def _naming_the_cause(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # The second is a loop of links.
        raise InputError(f"cannot write {name}: {getattr(error, 'strerror', error)}") from None
