"""A run's results, trial by trial, and the Python that reproduces them."""

import numpy as np
import pandas as pd

from contextmem import __version__
from contextmem.spatial.analysis.scores import cosines
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import Settings


def trial_results(subject: Subject, settings: Settings) -> pd.DataFrame:
    """One row per studied dot."""
    run = run_filter(subject.studied, *settings.for_filter())
    recalled = run.recall(settings.sigma_x)
    positions = np.hstack([subject.studied, subject.recalled, recalled]).T
    names = ("x", "y", "x_resp", "y_resp", "x_model", "y_model")
    return pd.DataFrame(
        {
            "subject": subject.name,
            "trial": subject.trials,
            **dict(zip(names, positions, strict=True)),
            "block": pd.Series(subject.blocks, dtype="Int64").replace(0, pd.NA),
            "cosine": cosines(subject, recalled),
            "context": run.labels() + 1,
            "p_change": run.change_probability(),
            "contexts": run.contexts_so_far(),
            **settings._asdict(),
            "version": __version__,
        }
    )


def python_lines(subject: Subject, settings: Settings, file_name: str, trial: int) -> str:
    """Code that repeats the run, from the subject's trials saved as `file_name`."""
    number = subject.trials[trial - 1]
    numbering = f"  # Counted from 1; the file calls it {number}." * bool(number != trial)
    return f"""import contextmem as cm

subject = cm.load({file_name!r})[{subject.name!r}]
run = cm.run_filter(
    subject.studied, alpha={settings.alpha!r}, rho={settings.rho!r},
    n_particles={settings.n_particles}, seed={settings.seed}, method={settings.method!r},
    n_runs={settings.n_runs},
)
trial = {trial}{numbering}
similarity = run.similarity(trial)
recalled = run.recall(sigma_x={settings.sigma_x!r})
clouds = {{n: run.predict(trial, horizon=n) for n in (1, 5, 10)}}
"""
