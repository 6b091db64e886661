"""The `contextmem` commands of the spatial model. Each imports only the analysis that it needs."""

import json
import os
from pathlib import Path
from typing import Any

import pandas as pd

from contextmem.core import output
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data import published
from contextmem.spatial.data.defaults import DATA_VARIABLE, LAYOUT_VARIABLE, default_source
from contextmem.spatial.data.layouts import Layout
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject, what_is_missing
from contextmem.spatial.model.settings import Settings
from contextmem.tables.files import data_files, files_at, would_be_read
from contextmem.tables.writing import as_csv

Options = dict[str, Any]
LAYOUT = ("columns", "centre", "radius", "y_down", "angles")


def hand_data_to_app(options: Options) -> None:
    _subjects(options)  # Bad data is one line here, not a surprise in the browser.
    os.environ[DATA_VARIABLE] = options.get("data") or os.environ[DATA_VARIABLE]
    os.environ[LAYOUT_VARIABLE] = json.dumps(_given(options, *LAYOUT))


def fetch(_options: Options) -> None:
    print(f"The real subjects are in {published.fetch()}, and are now the default.")


def run(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)

    from contextmem.spatial.analysis.results_table import trial_results

    settings = Settings(**_given(options, *Settings._fields))
    table = pd.concat(trial_results(subject, settings) for subject in subjects)
    output.write(options.get("output"), as_csv(table))


def fit(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)
    from contextmem.spatial.analysis.fitting import fit

    with output.showing_progress():
        table = fit(subjects, **_given(options, "seed"))
    output.tell(what_is_missing(subjects))
    output.write(options.get("output"), as_csv(table))


def sweep(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)

    from contextmem.spatial.analysis.sweep import sweep

    lists = _given(options, "alpha", "rho", "sigma_x")
    grid: Options = {
        name: [value for part in parts for value in part] for name, parts in lists.items()
    }
    with output.showing_progress():
        runs = _given(options, "n_particles", "repetitions", "seed", "method", "evidence")
        table = sweep(subjects, **grid, **runs)
    output.tell(what_is_missing(subjects))
    output.write(options.get("output"), as_csv(table))


def reproduce(options: Options) -> None:
    group = _subjects(options)
    seed = options.get("seed", 0)
    for destination in {None, options.get("html")}:
        _check_destination(destination, options)

    from contextmem.spatial.analysis.published_claims import METHOD, NO_REPLICATION, claims_table
    from contextmem.spatial.analysis.replication import replicate

    with output.showing_progress():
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
    output.write(None, "".join(f"{line}\n" for line in lines if line))
    if "html" in options:
        from contextmem.spatial.figures.paper import report

        shown = next((subject for subject in group if subject.name == "4"), group[0])
        output.write(options["html"], report(group, shown, replication, seed))


def _given(options: Options, *names: str) -> Options:
    return {name: options[name] for name in names if name in options}


def _sources(options: Options) -> list[str]:
    return [*options.get("paths", []), *_given(options, "data").values()] or default_source()


def _subjects(options: Options) -> list[Subject]:
    loaded = read_files(files_at(_sources(options)), Layout(**_given(options, *LAYOUT)))
    subjects = loaded.members
    for name in options.get("subject", []):
        if name not in subjects:
            raise InputError(f"there is no subject {name!r}; there are {some_of(subjects, 10)}")
    for note in loaded.notes:
        output.tell(note)
    return [subjects[name] for name in dict.fromkeys(options.get("subject", subjects))]


def _check_destination(name: str | None, options: Options) -> None:
    output.check_destination(name, data_files(_sources(options)))
    if name and would_be_read(Path(name), _sources(options)):
        raise InputError(
            f"{name} is in the folder being read, where it would come back as more subjects: "
            "write it somewhere else"
        )
