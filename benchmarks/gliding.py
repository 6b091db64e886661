"""How steadily the matrix moves in one sweep: `python -m benchmarks.gliding [DATA]`.

It reads the matrices that Chromium drew, for the first four subjects of DATA.
"""

import sys

import numpy as np

import contextmem as cm
from benchmarks.dragging import sweep
from tests.driving import chromium, serve

SLIDERS = {"rho": "Stickiness", "alpha": "Concentration"}
JUMP = 12  # Pictures, during which it is still crossing from where the slider stood.


def drawn(page):
    """Each picture's setting, and its cells below the diagonal."""
    text = "pictures.map(({ value, cells }) => [value, ...cells].join(' ')).join('\\n')"
    rows = np.loadtxt(page.evaluate(text).splitlines())
    return rows[:, 0], rows[:, 1:] / 100


def measures(subject, name, values, cells):
    def truth(value):
        run = cm.run_filter(subject, **{name: value}, n_runs=256, seed=99)
        return run.similarity()[np.tril_indices(len(subject.studied), -1)]

    travel = np.abs(np.diff(cells[JUMP:], axis=0)).sum() / np.abs(cells[-1] - cells[JUMP]).sum()
    means = {at: truth(values[at]) for at in range(JUMP, len(values), 4)}
    return travel, np.mean(
        [np.abs(cells[at] - mean).sum() / mean.sum() for at, mean in means.items()]
    )


def main(path="sample_data"):
    with serve(CONTEXTMEM_DATA=path) as server, chromium() as browser:
        for name, label in SLIDERS.items():
            found = []
            for subject in list(cm.load(path).values())[:4]:
                page, _ = sweep(browser, f"{server.url}/?subject={subject.name}", label)
                found.append(measures(subject, name, *drawn(page)))
                page.context.close()
            travel, distance = np.mean(found, axis=0)
            print(f"{name}: travel {travel:.1f} times the net change; {distance:.3f} from the mean")


if __name__ == "__main__":
    main(*sys.argv[1:])
