"""A run's results, trial by trial, and the Python that reproduces them."""

import pandas as pd

from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.runs.run import Run


def trial_results(subject: Subject, settings: Settings) -> pd.DataFrame:
    return Run(subject, settings).to_frame(settings.sigma_x)


def python_lines(subject: Subject, settings: Settings, file_name: str, trial: int) -> str:
    """Code that repeats the run, from the subject's trials saved as `file_name`."""
    number = subject.trials[trial - 1]
    numbering = f"  # Counted from 1; the file calls it {number}." * bool(number != trial)
    return f"""import contextmem as cm

subject = cm.load({file_name!r})[{subject.name!r}]
run = cm.run_filter(
    subject, alpha={settings.alpha!r}, rho={settings.rho!r},
    n_particles={settings.n_particles}, seed={settings.seed}, method={settings.method!r},
    n_runs={settings.n_runs}, context_size={settings.in_space(subject.space).context_size!r},
)
trial = {trial}{numbering}
similarity = run.similarity(trial)
recalled = run.recall(sigma_x={settings.sigma_x!r})
clouds = {{n: run.predict(trial, horizon=n) for n in (1, 5, 10)}}
print(run.to_frame(sigma_x={settings.sigma_x!r}))
"""
