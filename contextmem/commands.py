"""What each `contextmem` command does. Each imports only what it needs."""

import io
import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from contextmem.core.paths import APP_FOLDER

if TYPE_CHECKING:
    from contextmem.spatial.data.subject import Subject

Options = dict[str, Any]
LAYOUT = ("columns", "centre", "radius", "y_down", "angles")


def serve(options: Options) -> None:
    if "data" in options or os.environ.get("CONTEXTMEM_DATA"):
        from contextmem.spatial.data.defaults import DATA_VARIABLE, LAYOUT_VARIABLE

        _subjects(options)  # Bad data is one line here, not a surprise in the browser.
        os.environ[DATA_VARIABLE] = options.get("data") or os.environ[DATA_VARIABLE]
        os.environ[LAYOUT_VARIABLE] = json.dumps(_given(options, *LAYOUT))

    host = options["host"]
    port = options.get("port")
    try:
        family = socket.getaddrinfo(host, None)[0][0]
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise ValueError(
            f"cannot listen on {host}, port {port or 8501}: {cause.split(' (')[0]}"
        ) from None

    flags = {"server.address": host, "browser.gatherUsageStats": "false"}
    if port is not None:
        flags["server.port"] = port
    if options["no_browser"]:
        flags["server.headless"] = "true"
    if host in (
        "0.0.0.0",
        "::",
    ):  # Or Streamlit would ask a web service for this machine's address.
        flags["browser.serverAddress"] = socket.gethostname()

    from streamlit.web.cli import main as streamlit

    streamlit(
        ["run", str(APP_FOLDER / "app.py"), *(f"--{name}={value}" for name, value in flags.items())]
    )


def fetch(_options: Options) -> None:
    from contextmem.spatial.data import published

    print(f"The real subjects are in {published.fetch()}, and are now the default.")


def run(options: Options) -> None:
    subjects = _subjects(options)

    import pandas as pd

    from contextmem.spatial.analysis.results_table import trial_results
    from contextmem.spatial.model.settings import Settings
    from contextmem.tables.writing import as_csv

    settings = Settings(**_given(options, *Settings._fields))
    _write(options, as_csv(pd.concat(trial_results(subject, settings) for subject in subjects)))


def sweep(options: Options) -> None:
    subjects = _subjects(options)

    from contextmem.spatial.analysis.sweep import sweep
    from contextmem.spatial.data.subject import what_is_missing
    from contextmem.tables.writing import as_csv

    lists = _given(options, "alpha", "rho", "sigma_x")
    grid: Options = {
        name: [value for part in parts for value in part] for name, parts in lists.items()
    }
    with _progress():
        table = sweep(
            subjects, **grid, **_given(options, "n_particles", "repetitions", "seed", "method")
        )
    _tell(what_is_missing(subjects))
    _write(options, as_csv(table))


def reproduce(options: Options) -> None:
    group = _subjects(options)
    seed = options.get("seed", 0)

    from contextmem.spatial.analysis.published_claims import METHOD, NO_REPLICATION, claims_table
    from contextmem.spatial.analysis.replication import replicate
    from contextmem.spatial.data.subject import what_is_missing

    with _progress():
        replication = replicate(group, seed)
    table = claims_table(replication)
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        f"Kleinschmidt & Hemmer (2019), recomputed on {replication.who}.",
        "" if replication.is_real else f"{NO_REPLICATION} `contextmem fetch` gets the real ones.",
        what_is_missing(group),
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        METHOD,
    ]
    _write({}, "".join(f"{line}\n" for line in lines if line))
    if "html" in options:
        from contextmem.spatial.figures.paper import report

        shown = next((subject for subject in group if subject.name == "4"), group[0])
        _write(options | {"output": options["html"]}, report(group, shown, replication, seed))


def coin(options: Options) -> None:
    from dataclasses import replace

    from contextmem.coin.analysis.outcomes import results_table, run_paradigm
    from contextmem.coin.data.paradigms import paradigm_named
    from contextmem.tables.writing import as_csv

    paradigm = paradigm_named(options["name"])
    parameters = replace(paradigm.parameters, **_given(options, "alpha", "rho"))
    with _progress():
        results = run_paradigm(
            paradigm.conditions, parameters, **_given(options, "n_runs", "n_particles", "seed")
        )
    _tell(next((result.warning for result in results.values() if result.warning), ""))
    _write(options, as_csv(results_table(results)))


def _given(options: Options, *names: str) -> Options:
    return {name: options[name] for name in names if name in options}


def _sources(options: Options) -> str | list[str]:
    from contextmem.spatial.data.defaults import default_source

    return [*options.get("paths", []), *_given(options, "data").values()] or default_source()


def _subjects(options: Options) -> list["Subject"]:
    from contextmem.core.wording import some_of
    from contextmem.spatial.data.layouts import Layout
    from contextmem.spatial.data.loading import read_paths

    subjects, notes = read_paths(_sources(options), Layout(**_given(options, *LAYOUT)))
    for name in options.get("subject", []):
        if name not in subjects:
            raise ValueError(f"there is no subject {name!r}; there are {some_of(subjects, 10)}")
    for note in notes:
        _tell(note)
    return [subjects[name] for name in dict.fromkeys(options.get("subject", subjects))]


def _tell(note: str) -> None:
    if note:
        print(f"contextmem: {note}", file=sys.stderr)


def _write(options: Options, text: str) -> None:
    if "output" not in options:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    from contextmem.tables.files import data_files

    output = Path(options["output"])
    if output.exists() and any(map(output.samefile, data_files(_sources(options)))):
        raise ValueError(f"{output} is the data being read: choose another file to write")
    output.write_text(text, encoding="utf-8")


@contextmanager
def _progress() -> Iterator[None]:
    from contextmem.core.parallel import supervised

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{text:5}\r", end="", file=sys.stderr, flush=True)

    with supervised(lambda share: show(f"{share:.0%}")):
        yield
    show("")
