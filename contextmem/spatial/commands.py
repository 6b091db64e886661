"""The `contextmem` commands of the spatial model. Each imports only the analysis that it needs."""

import json
import os

import pandas as pd

from contextmem.core import output
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data import published
from contextmem.spatial.data.defaults import DATA_VARIABLE, LAYOUT_VARIABLE, default_source
from contextmem.spatial.data.layouts import Layout
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject, by_name, what_is_missing
from contextmem.spatial.model.settings import Settings
from contextmem.tables.command_line import Options, check_destination, chosen, given
from contextmem.tables.files import files_at
from contextmem.tables.people import Loaded
from contextmem.tables.writing import as_csv

LAYOUT = ("columns", "centre", "radius", "y_down", "angles", "as_is", "limits", "period")


def hand_data_to_app(options: Options) -> None:
    _subjects(options)  # Bad data is one line here, not a surprise in the browser.
    os.environ[DATA_VARIABLE] = options.get("data") or os.environ[DATA_VARIABLE]
    os.environ[LAYOUT_VARIABLE] = json.dumps(given(options, *LAYOUT))


def fetch(_options: Options) -> None:
    print(f"The real subjects are in {published.fetch()}, and are now the default.")


def run(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)

    from contextmem.spatial.runs.run import trial_results

    settings = Settings(**given(options, *Settings._fields))
    table = pd.concat(trial_results(subject, settings) for subject in subjects)
    output.write(options.get("output"), as_csv(table))


def fit(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)
    from contextmem.spatial.fitting.fit import fit_group, fits_table
    from contextmem.spatial.fitting.sentences import on_everyones_stickiness, on_stickiness

    with output.showing_progress():
        fits = fit_group(subjects, options.get("seed", 0))
    output.tell(what_is_missing(subjects))
    output.tell(on_everyones_stickiness(fits))
    if len(fits) == 1:
        output.tell(on_stickiness(fits[0].stickiness).replace("**", ""))
    output.write(options.get("output"), as_csv(fits_table(by_name(subjects), fits)))


def compare(options: Options) -> None:
    if "groups" in options:
        loaded = _loaded(options)
        groups = [loaded.members(name).values() for name in options["groups"]]
        for note in loaded.notes:
            output.tell(note)
    elif len(options["paths"]) == 2:
        groups = [
            by_name(_subjects(options | {"paths": [path]})).values() for path in options["paths"]
        ]
    else:
        raise InputError(
            "give two files or folders, one for each group, or name both with --groups"
        )
    _check_destination(options.get("output"), options)
    from contextmem.spatial.fitting.groups import compare

    with output.showing_progress():
        table = compare(groups[0], groups[1], **given(options, "paired", "seed"))
    output.write(options.get("output"), as_csv(table))


def export(options: Options) -> None:
    from contextmem.spatial.data.demonstrations import demonstration_subjects
    from contextmem.spatial.player.sliding_page import show

    demonstration = demonstration_subjects().get(options.get("subject", [""])[0])
    subjects = [demonstration] if demonstration and not options.get("paths") else _subjects(options)
    if len(subjects) > 1 or len(options.get("subject", [])) > 1:
        names = some_of((subject.name for subject in subjects), 10)
        raise InputError(f"a page shows one subject: choose with --subject from {names}")
    _check_destination(options.get("output"), options)
    with output.showing_progress():
        page = show(subjects[0], **given(options, *Settings._fields, "trial"))
    output.write(options.get("output"), page.html)


def sweep(options: Options) -> None:
    subjects = _subjects(options)
    _check_destination(options.get("output"), options)

    from contextmem.spatial.runs.sweep import sweep

    lists = given(options, "alpha", "rho", "sigma_x")
    grid: Options = {
        name: [value for part in parts for value in part] for name, parts in lists.items()
    }
    with output.showing_progress():
        runs = given(
            options, "n_particles", "repetitions", "seed", "method", "evidence", "context_size"
        )
        table = sweep(subjects, **grid, **runs)
    output.tell(what_is_missing(subjects))
    output.write(options.get("output"), as_csv(table))


def reproduce(options: Options) -> None:
    group = _subjects(options)
    seed = options.get("seed", 0)
    for destination in {None, options.get("html")}:
        _check_destination(destination, options)

    from contextmem.spatial.paper.claims import METHOD, NO_REPLICATION, REPLICATION, claims_table
    from contextmem.spatial.paper.replication import replicate

    with output.showing_progress():
        replication = replicate(group, seed)
    table = claims_table(replication)
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        f"Kleinschmidt & Hemmer (2019), recomputed on {replication.who}.",
        REPLICATION
        if replication.is_real
        else f"{NO_REPLICATION} `contextmem fetch` gets the real ones.",
        what_is_missing(group),
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        METHOD,
    ]
    output.write(None, "".join(f"{line}\n" for line in lines if line))
    if "html" in options:
        from contextmem.spatial.paper.report import report

        shown = next((subject for subject in group if subject.name == "4"), group[0])
        output.write(options["html"], report(group, shown, replication, seed))


def _sources(options: Options) -> list[str]:
    return [*options.get("paths", []), *given(options, "data").values()] or default_source()


def _loaded(options: Options) -> Loaded[Subject]:
    return read_files(files_at(_sources(options)), Layout(**given(options, *LAYOUT)))


def _subjects(options: Options) -> list[Subject]:
    return chosen(_loaded(options), options)


def _check_destination(name: str | None, options: Options) -> None:
    check_destination(name, _sources(options))
