"""Running the filter over a grid of settings."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, spawn
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.model.settings import PAPER, Settings, check_size, is_large
from contextmem.spatial.runs.run import Run
from contextmem.spatial.runs.scores import agreement, mean_cosine

PAPER_ALPHAS = (0.01, 0.1, 1.0, 10.0)
PAPER_RHOS = (0.1, 0.5, 0.9)
PAPER_SIGMAS = (0.01, 0.1, 1.0)
MAX_ROWS = 5_000_000
COLUMNS = (
    *("subject", "alpha", "rho", "sigma_x", "repetition"),
    *("cosine", "contexts", "agreement", "log_evidence"),
)

Values = float | Iterable[float]


def sweep(
    subjects: Mapping[str, Subject] | Iterable[Subject] | Subject,
    alpha: Values = PAPER_ALPHAS,
    rho: Values = PAPER_RHOS,
    sigma_x: Values = PAPER_SIGMAS,
    n_particles: int = PAPER.n_particles,
    repetitions: int = 10,
    seed: Seed = 0,
    method: str = PAPER.method,
    executor: Executor | None = None,
    evidence: bool = True,
    context_size: float | None = None,
) -> pd.DataFrame:
    """One row per subject, alpha, rho, sigma_x and repetition; by default the paper's grid.

    The measures are `cosine` (fit to recall), `contexts` (how many were found), `agreement` (with
    the true blocks) and `log_evidence`; one that a subject's data cannot give is NaN. A row depends
    only on its own settings, `seed` and its repetition, never on the grid or the workers.
    `evidence=False` leaves out `log_evidence`, which may need a run of its own for each setting.
    """
    named = by_name(subjects)
    alphas = _listed("alpha", alpha)
    rhos = _listed("rho", rho)
    sigmas = _listed("sigma_x", sigma_x)
    checks.whole("repetitions", repetitions, 1, 100_000)
    if len(named) * len(alphas) * len(rhos) * len(sigmas) * repetitions > MAX_ROWS:
        raise InputError(f"the sweep is past the limit of {MAX_ROWS:,} rows")
    longest = max(len(subject.studied) for subject in named.values())
    check_size(longest, n_particles)

    seeds = spawn(seed, repetitions)
    shared = Settings(n_particles=n_particles, method=method, context_size=context_size)
    jobs = [
        partial(_measure, subject, shared._replace(alpha=alpha, rho=rho), sigmas, seeds, evidence)
        for subject, alpha, rho in product(named.values(), alphas, rhos)
    ]
    measures = np.concatenate(run_all(jobs, executor, is_large(longest, n_particles)))
    rows = pd.MultiIndex.from_product([list(named), alphas, rhos, sigmas, range(repetitions)])
    table = pd.DataFrame(measures, rows.set_names(COLUMNS[:5]), COLUMNS[5:]).reset_index()
    return table if evidence else table.drop(columns="log_evidence")


def repetitions_for(group: Sequence[Subject], most: int, trials: int) -> int:
    """Enough to filter about `trials` dots: the luck of a run averages out over a large group."""
    return int(np.clip(trials // sum(len(subject.studied) for subject in group), 2, most))


def _measure(
    subject: Subject,
    settings: Settings,
    sigmas: Sequence[float],
    seeds: Sequence[np.random.SeedSequence],
    evidence: bool,
) -> np.ndarray:
    log_evidence = np.nan
    measures = np.empty((len(sigmas), len(seeds), 4))
    for repetition, seed in enumerate(seeds):
        run = Run(subject, settings._replace(seed=seed))
        if evidence and (repetition == 0 or run.settings.gives_accurate_evidence):
            log_evidence = run.log_evidence
        clustering = run.n_contexts(), agreement(run.labels(), subject.blocks), log_evidence
        for row, sigma_x in enumerate(sigmas):  # One run serves every memory noise.
            measures[row, repetition] = mean_cosine(subject, run.recall(sigma_x)), *clustering
        del run  # Or two large runs would be in memory at once.
    return measures.reshape(-1, 4)


def _listed(name: str, values: Values) -> list[float]:
    listed = checks.floats(name, list(values) if isinstance(values, Iterable) else [values])
    if isinstance(values, str) or listed.ndim != 1 or not len(listed):
        raise InputError(f"{name} must be a number or a list of numbers")
    return list(dict.fromkeys(listed.tolist()))
