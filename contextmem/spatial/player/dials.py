"""The dot model's sliders, by the name of their setting."""

from contextmem.plotting.dials import Dial, log_positions, positions_toward_one

MOST_RUNS = 32
MOST_PARTICLES = 10_000

DIALS = {
    "alpha": Dial(
        "Concentration α",
        "How readily the model opens a new context. Low lumps dots together; high splits them.",
        log_positions(0.001, 100),
    ),
    "rho": Dial(
        "Stickiness ρ",
        "The prior chance that the next dot simply stays in the current context.",
        positions_toward_one(0, 0.99),
    ),
    "sigma_x": Dial(
        "Memory noise σx",
        "How blurred the memory of a dot is, where 1 is the circle's radius or half the axis. A "
        "blurrier memory leans harder on its context. It changes the recall arrows only, "
        "never the clustering.",
        log_positions(0.01, 1),
    ),
    "n_particles": Dial(
        "Particles",
        "How many rival stories each run keeps about which dot came from which context.",
        tuple(map(round, log_positions(1, MOST_PARTICLES))),
    ),
    "context_size": Dial(
        "Context size",
        "How widely a new context is expected to scatter, in the units of σx. Contexts soon learn "
        "their own size, so this matters most when it is too large.",
        log_positions(0.01, 0.5),
    ),
}
