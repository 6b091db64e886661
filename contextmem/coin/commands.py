"""The `contextmem` commands of COIN."""

from dataclasses import replace

from contextmem.coin.analysis.fitting import Fit
from contextmem.coin.analysis.fitting_people import fit_people, fits_table, on_everyone
from contextmem.coin.analysis.outcomes import results_table, run_paradigm
from contextmem.coin.data.group_mean import group_mean
from contextmem.coin.data.loading import read_files
from contextmem.coin.data.paradigms import paradigm_named
from contextmem.coin.data.reach_columns import ReachLayout
from contextmem.core import output
from contextmem.core.errors import InputError
from contextmem.tables.command_line import Options, check_destination, chosen, given
from contextmem.tables.files import files_at
from contextmem.tables.writing import as_csv


def coin(options: Options) -> None:
    paradigm = paradigm_named(options["name"])
    changes = given(options, "alpha", "rho")
    sizes = given(options, "n_runs", "n_particles", "seed")
    parameters = replace(paradigm.parameters, **changes)
    output.check_destination(options.get("output"))
    with output.showing_progress():
        results = run_paradigm(paradigm.conditions, parameters, **sizes)
    output.tell(next((result.warning for result in results.values() if result.warning), ""))
    output.write(options.get("output"), as_csv(results_table(results)))


def coin_fit(options: Options) -> None:
    layout = ReachLayout(
        **given(options, "columns", "scale", "opposite", "no_feedback", "zero_error")
    )
    people = chosen(read_files(files_at(options["paths"]), layout), options)
    if "mean" in options:
        mean, differences = group_mean(people)
        if not mean:
            raise InputError(differences)
        output.tell(differences)
        people = [mean]
    check_destination(options.get("output"), options["paths"])
    with output.showing_progress():
        fits = fit_people(people, options.get("seed", 0), "infer_bias" in options)
    if not any(isinstance(each, Fit) for each in fits.values()):
        raise InputError(str(next(iter(fits.values()))))
    output.tell(on_everyone(fits).replace("**", ""))
    output.write(options.get("output"), as_csv(fits_table(fits)))
