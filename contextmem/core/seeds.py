"""Random streams that depend only on a seed, never on the order or the number of workers."""

import numpy as np

from contextmem.core import checks

Seed = int | np.random.SeedSequence


def checked_seed(seed: Seed) -> Seed:
    is_spawned = isinstance(seed, np.random.SeedSequence)
    return seed if is_spawned else checks.whole("seed", seed, 0, 2**64 - 1)


def _checked(seed: Seed) -> np.random.SeedSequence:
    seed = checked_seed(seed)
    return seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)


def generator(seed: Seed) -> np.random.Generator:
    return np.random.default_rng(_checked(seed))


def spawn(seed: Seed, count: int) -> list[np.random.SeedSequence]:
    """Independent seeds. Unlike SeedSequence.spawn, asking twice gives the same ones."""
    root = _checked(seed)
    return [
        np.random.SeedSequence(root.entropy, spawn_key=(*root.spawn_key, index))
        for index in range(count)
    ]


def seeds_of_runs(seed: Seed, count: int) -> list[np.random.SeedSequence]:
    """Run 0 has the seed itself, so that the first of many runs is the one that it gives alone."""
    return [_checked(seed), *(spawn(seed, count)[1:] if count > 1 else ())]
