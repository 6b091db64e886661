"""Which three-minute game measures stickiness best? `python -m benchmarks.game_design`."""

from functools import partial

from benchmarks.recovery import recovery
from contextmem.spatial.data.design import short_session

DOT_SECONDS = 4.1
PREDICTION_SECONDS = 2.5
# The places visited, the dots in a visit, and the horizons asked after each of those dots.
CANDIDATES = [
    ("ABCBA", ((), (), (1,), (), (), (5, 10))),
    ("ABCDA", ((), (1,), (1, 5), (1, 5), (1, 10))),
    ("ABCDBA", ((), (1, 5), (1, 5), (1, 10))),
    ("ABCDEA", ((1,), (1, 5), (1,), (1, 10))),
    ("ABCDEBA", ((1,), (1, 5), (1, 10))),
    ("ABCDEFA", ((1,), (1, 5), (1, 10))),
    ("ABCDEBA", ((5,), (1, 5), (5, 10))),
    ("ABCDEBA", ((1,), (1, 2), (3, 10))),
]

if __name__ == "__main__":
    for order, asked in CANDIDATES:
        found = recovery(partial(short_session, order=order, asked=asked), 400, seed=7)
        seconds = len(order) * len(asked) * DOT_SECONDS + found["questions"] * PREDICTION_SECONDS
        print(order, asked, f"{seconds:.0f} s;", *(f"{k} {v:.3g};" for k, v in found.items()))
