"""Simulated inputs at the usual size and at ten times it, from seeds used nowhere else."""

from dataclasses import replace

import numpy as np

import contextmem as cm
from benchmarks.coin_recovery import SCHEDULE, simulated_person
from benchmarks.designs import DESIGNS
from contextmem.coin.data.person import Person, people_as_csv
from contextmem.spatial.data.subject import Predictions
from contextmem.spatial.data.writing import subjects_as_csv
from tests.samples import Mind, simulate_subject

# Folder -> (subjects, sessions of 200 trials each)
SIZES = {"usual": (8, 1), "2,000 trials": (8, 10), "80 subjects": (80, 1)}


def subject(number, sessions):
    parts = [
        simulate_subject(number, Mind(0.3, 0.8, 0.4, 0.03, 0.1), 9000 + 100 * number + n)
        for n in range(sessions)
    ]
    shifted = [(p.predictions.after + 200 * n, *p.predictions[1:]) for n, p in enumerate(parts)]
    return replace(
        parts[0],
        studied=np.vstack([part.studied for part in parts]),
        recalled=np.vstack([part.recalled for part in parts]),
        blocks=np.concatenate([part.blocks + 25 * n for n, part in enumerate(parts)]),
        trials=np.arange(200 * sessions) + 1,
        predictions=Predictions(*map(np.concatenate, zip(*shifted, strict=True))),
    )


def write_inputs(folder):
    for name, (count, sessions) in SIZES.items():
        text = subjects_as_csv(subject(number + 1, sessions) for number in range(count))
        (folder / f"{name}.csv").write_text(text)
    line = DESIGNS["line"](np.random.default_rng(9000))
    (folder / "line.csv").write_text(subjects_as_csv(cm.simulate(line, alpha=10).values()))
    people = [Person(f"p{n}", SCHEDULE, simulated_person(9000 + n)[2]) for n in range(4)]
    (folder / "reaches.csv").write_text(people_as_csv(people))
    header, *rows = (folder / "80 subjects.csv").read_text().splitlines()
    many = [f"copy{copy}-{row}" for copy in range(5) for row in rows][:100_000]
    (folder / "100,000 rows.csv").write_text("\n".join([header, *many]))
