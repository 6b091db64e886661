"""The `contextmem` commands of COIN."""

from dataclasses import replace
from typing import Any

from contextmem.coin.analysis.outcomes import results_table, run_paradigm
from contextmem.coin.data.paradigms import paradigm_named
from contextmem.core import output
from contextmem.tables.writing import as_csv


def coin(options: dict[str, Any]) -> None:
    paradigm = paradigm_named(options["name"])
    changes = {name: options[name] for name in ("alpha", "rho") if name in options}
    sizes = {name: options[name] for name in ("n_runs", "n_particles", "seed") if name in options}
    parameters = replace(paradigm.parameters, **changes)
    output.check_destination(options.get("output"))
    with output.showing_progress():
        results = run_paradigm(paradigm.conditions, parameters, **sizes)
    output.tell(next((result.warning for result in results.values() if result.warning), ""))
    output.write(options.get("output"), as_csv(results_table(results)))
