"""The controls of the spatial model, the same on every page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.ui import link
from contextmem.ui.controls import SEED, Choice, Count, Slider
from contextmem.ui.viewport import controls_area

# Half the library's limit, because visitors share the server's memory.
MAX_TRIALS_X_PARTICLES = 2_000_000

ALPHA = Slider(
    "alpha",
    "Concentration α",
    PAPER.alpha,
    "How readily the model opens a new context. Low lumps dots together; high splits them.",
    (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
)
RHO = Slider(
    "rho",
    "Stickiness ρ",
    PAPER.rho,
    "The prior chance that the next dot simply stays in the current context.",
    (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
)
SIGMA_X = Slider(
    "sigma_x",
    "Memory noise σx",
    PAPER.sigma_x,
    "How blurred the memory of a dot is, in circle radii. A blurrier memory leans harder on its "
    "context. It changes recall only, never the clustering.",
    (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0),
)
PARTICLES = Slider(
    "particles",
    "Particles",
    PAPER.n_particles,
    "How many rival stories the model keeps about which dot came from which context.",
    (1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000),
)
METHOD = Choice(
    "method",
    "Filter",
    PAPER.method,
    "Chen-Liu is the paper's. Fearnhead is more accurate with the same number of particles.",
    {"chen-liu": "Chen-Liu", "fearnhead": "Fearnhead"},
)


class DotControls(NamedTuple):
    """In the order of `Settings`."""

    alpha: Slider = ALPHA
    rho: Slider = RHO
    sigma_x: Slider = SIGMA_X
    particles: Slider = PARTICLES
    seed: Count = SEED
    method: Choice = METHOD

    def with_suffix(self, suffix: str, defaults: Settings) -> "DotControls":
        """A second set of the same controls, with values of its own."""
        pairs: Iterable[tuple[Any, Any]] = zip(self, defaults, strict=True)
        return DotControls(*(replace(c, key=c.key + suffix, default=value) for c, value in pairs))

    def show(self) -> None:
        for slider in (self.alpha, self.rho, self.sigma_x, self.particles):
            slider.show()
        self.method.show_as_buttons(width="stretch")
        self.seed.show()

    def set(self, settings: Settings) -> None:
        link.settings().update(zip((control.key for control in self), settings, strict=True))

    @property
    def value(self) -> Settings:
        return Settings._make(control.value for control in self)

    def value_for(self, subject: Subject) -> Settings:
        """The settings, with no more particles than a subject this long can have."""
        most = MAX_TRIALS_X_PARTICLES // max(len(subject.studied), 1)
        if self.value.n_particles > most:
            controls_area().caption(
                f"{len(subject.studied):,} trials allow {most:,} particles at most."
            )
        return self.value._replace(n_particles=min(self.value.n_particles, most))


DOTS = DotControls()
# At the paper's alpha the prior almost never opens a second context, which would teach little.
LEARN = DOTS.with_suffix("_learn", PAPER._replace(alpha=1.0, rho=0.8))
