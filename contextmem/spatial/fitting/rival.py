"""What an account of recall must provide in order to be scored."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from contextmem.core.arrays import Floats
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject

Candidates = dict[str, Floats]


class Rival(NamedTuple):
    """An account of recall.

    `recall(subject, seed)` returns (trials, 2) recalled positions for every value of its free
    parameters, by name. Its answer for a trial may use nothing later, nor that trial's response.
    `sees` says the most that it uses beyond that trial's dot.
    """

    name: str
    sees: Literal["dots", "blocks", "responses", "future"]
    recall: Callable[[Subject, Seed], Candidates]
