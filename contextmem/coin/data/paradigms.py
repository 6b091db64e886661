"""The experiments that COIN explains."""

from typing import NamedTuple

import numpy as np

from contextmem.coin.data.schedules import CHANNEL, Phase, Schedule, from_phases
from contextmem.coin.model.parameters import Parameters
from contextmem.core.errors import InputError

# Participant M6's fit: with the defaults, memory updating shows no effect of the cue.
CUED_PARAMETERS = Parameters(
    sigma_q=0.0938, mu_a=0.7309, sigma_a=0.0011, sigma_d=0.0015,
    alpha=22_000.0, rho=0.0118, sigma_m=0.1153, alpha_e=15.0,
)  # fmt: skip
EXPOSURES = ((1.0, "1"), (1.0, "2"), (-1.0, "1"), (-1.0, "2"))

Trial = tuple[float, str]


class Paradigm(NamedTuple):
    title: str
    story: str  # What people do, and how COIN explains it.
    conditions: dict[str, Schedule]
    opening: tuple[int, int]  # The condition and the trial that show it best, from 1.
    parameters: Parameters = Parameters()


def _phases(*phases: tuple[int, float]) -> Schedule:
    return from_phases(*(Phase(*phase) for phase in phases))


def _consistency(stay: float) -> Schedule:
    rng = np.random.default_rng(0)
    blocks = [np.zeros(156)]
    for _ in range(6):
        field = rng.choice([-1, 1]) * np.cumprod(np.where(rng.random(30) < stay, 1, -1))
        blocks += [field, np.array([CHANNEL] * 2 + [0] * 10 + [CHANNEL, 1, CHANNEL])]
    return Schedule(np.concatenate(blocks))


def _memory_updating() -> Schedule:
    rng = np.random.default_rng(0)
    paired = EXPOSURES[0], EXPOSURES[3]

    def shuffled(trials: tuple[Trial, ...], count: int) -> list[Trial]:
        return [trials[index % len(trials)] for index in rng.permutation(count)]

    def both_cues(perturbation: float, count: int) -> list[Trial]:
        return shuffled(((perturbation, "1"), (perturbation, "2")), count)

    def triplets(exposures: list[Trial], washouts: list[int]) -> list[Trial]:
        return [
            trial
            for exposure, washout in zip(exposures, washouts, strict=True)
            for trial in (*both_cues(0, washout), (CHANNEL, "1"), exposure, (CHANNEL, "1"))
        ]

    def field() -> list[Trial]:
        return [*both_cues(CHANNEL, 2), *shuffled(paired, 32), *both_cues(CHANNEL, 2)]

    trials = triplets(shuffled(EXPOSURES, 16), [8] * 16)
    for _ in range(24):
        trials += field() + triplets(shuffled(paired, 2), [16, 8])
    trials += field() + both_cues(0, 16) + triplets(shuffled(EXPOSURES, 32), [6] * 32)
    return Schedule(np.array([size for size, _ in trials]), [cue for _, cue in trials])


_LEARN_THEN_REVERSE = (50, 0), (125, 1), (15, -1)
_SPONTANEOUS = _phases(*_LEARN_THEN_REVERSE, (150, CHANNEL))
_EXPOSURE = (125, 1), (15, -1), (50, CHANNEL)
_BEFORE_TASK = Phase(192, 0), Phase(384, 1), Phase(20, -1)

PARADIGMS = {
    "spontaneous-recovery": Paradigm(
        "Spontaneous recovery",
        "People learn one force, briefly unlearn it, and then drift back toward the first with no "
        "error to guide them. COIN keeps both memories, and with no feedback it bets on the "
        "context that it has met most.",
        {"Spontaneous": _SPONTANEOUS},
        (1, 200),
    ),
    "evoked-recovery": Paradigm(
        "Evoked recovery",
        "Just two trials of the first force bring its memory back at once, and strongly. In COIN "
        "those trials are evidence that the old context has returned, so nothing need be "
        "relearned.",
        {
            "Evoked": _phases(*_LEARN_THEN_REVERSE, (2, CHANNEL), (2, 1), (146, CHANNEL)),
            "Spontaneous": _SPONTANEOUS,
        },
        (1, 195),
    ),
    "delay": Paradigm(
        "A rest before recovery",
        "Does a delay after the − phase matter? In COIN a rest does what channel trials do, "
        "unseen: belief drifts back to the commonest context, so recovery is there from the first "
        "movement.",
        {
            "After a rest": from_phases(
                *_SPONTANEOUS.phases[:-1], Phase(60, CHANNEL, is_rest=True), Phase(150, CHANNEL)
            ),
            "With no rest": _SPONTANEOUS,
        },
        (1, 200),
    ),
    "savings": Paradigm(
        "Savings",
        "People learn a force faster the second time, even after it has been washed out. COIN "
        "still has the memory, and has learned that this context tends to last, so it expresses "
        "it sooner.",
        {"Savings": _phases((60, 0), *_EXPOSURE, (110, 0), *_EXPOSURE)},
        (1, 365),
    ),
    "anterograde-interference": Paradigm(
        "Anterograde interference",
        "The longer people practise one force, the slower they adapt to its opposite. COIN has "
        "learned to expect the first context, and keeps expressing it against the evidence.",
        {
            f"{count} trials first": _phases((160, 0), *[(count, 1)] * (count > 0), (115, -1))
            for count in (0, 13, 41, 112, 230, 369)
        },
        (5, 395),
    ),
    "environmental-consistency": Paradigm(
        "Environmental consistency",
        "People learn more from a single trial in a world where forces tend to persist. COIN "
        "learns how likely a context is to repeat. Where forces usually flip, it expects the "
        "opposite next, so its learning is negative.",
        {f"P(stay) {stay}": _consistency(stay) for stay in (0.1, 0.5, 0.9)},
        (3, 426),
    ),
    "memory-updating": Paradigm(
        "Memory updating with cues",
        "Once cue 1 is paired with P+ and cue 2 with P−, a single trial changes the cue 1 memory "
        "most when its force and its cue both point there. COIN updates each memory as far as it "
        "holds that context responsible.",
        {"Cued": _memory_updating()},
        (1, 1780),
        CUED_PARAMETERS,
    ),
    "explicit-implicit": Paradigm(
        "Explicit and implicit learning",
        "Under a rotated cursor, people's deliberate re-aiming rises fast and then gives way to a "
        "slow, unaware correction. In COIN the first is the context's state, and the second is "
        "the bias it infers in its own senses.",
        {"Rotation": _phases((100, 0), (200, 1), (20, -1), (100, CHANNEL))},
        (1, 300),
        Parameters(infer_bias=True),
    ),
    "working-memory": Paradigm(
        "Working memory",
        "A distracting task just after unlearning makes the first memory come back at once. COIN "
        "loses track of the current context, and falls back on how common each one has been.",
        {
            "With the task": from_phases(
                *_BEFORE_TASK, Phase(192, CHANNEL, after_memory_task=True)
            ),
            "Without it": from_phases(*_BEFORE_TASK, Phase(192, CHANNEL)),
        },
        (1, 597),
    ),
}


def paradigm_named(name: str) -> Paradigm:
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in PARADIGMS:
        raise InputError(f"there is no paradigm {name!r}; choose from {', '.join(PARADIGMS)}")
    return PARADIGMS[key]
