"""The controls of the spatial model, the same on every page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import streamlit as st

from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.spatial.model.spaces import DISC, Space
from contextmem.spatial.player.dials import DIALS, MOST_RUNS
from contextmem.spatial.player.scenes import Scene, affordable
from contextmem.ui import link
from contextmem.ui.controls import SEED, Choice, Count
from contextmem.ui.slider import Slider
from contextmem.ui.viewport import controls_area

START = PAPER._replace(n_runs=MOST_RUNS)


def _slider(name: str, key: str) -> Slider:
    label, about, positions, _ = DIALS[name]
    start = getattr(PAPER, name)
    return Slider(key, label, start, about, positions, mark=(start, "paper"))


ALPHA = _slider("alpha", "alpha")
RHO = _slider("rho", "rho")
SIGMA_X = _slider("sigma_x", "sigma_x")
PARTICLES = _slider("n_particles", "particles")


@dataclass(frozen=True)
class SizeSlider(Slider):
    """On its mark it holds None, so that the size follows the subject from space to space."""

    def for_space(self, space: Space) -> "SizeSlider":
        return replace(self, mark=(space.usual_size, "usual"))

    def set(self, value: Any) -> None:
        super().set(None if self.mark and value == self.mark[0] else value)  # type: ignore[arg-type]

    def description(self) -> dict[str, Any]:
        return super().description() | {"value": self.value or (self.mark and self.mark[0])}


CONTEXT_SIZE = SizeSlider(**vars(_slider("context_size", "context_size")))
METHOD = Choice(
    "method",
    "Filter",
    PAPER.method,
    "Chen-Liu is the paper's. Fearnhead is more accurate with the same number of particles.",
    {"chen-liu": "Chen-Liu", "fearnhead": "Fearnhead"},
)
AVERAGE = Count(
    "average",
    "Average over",
    START.n_runs,
    "How many independent runs the picture is the mean of. One run is one mind, and much of what "
    "it believes is luck: set this to 1, and change the seed.",
    1,
    MOST_RUNS,
)


class DotControls(NamedTuple):
    """The fields of `Settings`, in order."""

    alpha: Slider = ALPHA
    rho: Slider = RHO
    sigma_x: Slider = SIGMA_X
    n_particles: Slider = PARTICLES
    seed: Count = SEED
    method: Choice = METHOD
    n_runs: Count = AVERAGE
    context_size: SizeSlider = CONTEXT_SIZE

    def with_suffix(self, suffix: str, defaults: Settings) -> "DotControls":
        """A second set of the same controls, with values of its own."""
        pairs: Iterable[tuple[Any, Any]] = zip(self, defaults, strict=True)
        return DotControls(*(replace(c, key=c.key + suffix, default=value) for c, value in pairs))

    def show(
        self,
        space: Space = DISC,
        average: bool = True,
        under_rho: Callable[[], None] = lambda: None,
    ) -> None:
        for slider in (self.alpha, self.rho, self.sigma_x, self.n_particles):
            slider.show()
            if slider is self.rho:
                under_rho()
        with st.expander("More"):
            self.context_size.for_space(space).show()
            self.method.show_as_buttons(width="stretch")
            self.seed.show()
            if average:
                self.n_runs.show()

    def set(self, settings: Settings) -> None:
        link.settings().update(self.as_settings(settings))

    def as_settings(self, settings: Settings) -> dict[str, object]:
        """By their keys in a link."""
        return dict(zip((control.key for control in self), settings, strict=True))

    @property
    def value(self) -> Settings:
        return Settings._make(control.value for control in self)

    def scene(self, subject: Subject) -> Scene:
        """What the player needs in order to show `subject`, and to follow these sliders."""
        asked = self.value
        used = affordable(asked, len(subject.studied))
        if used != asked:
            runs = f"{used.n_runs} run{'s' * (used.n_runs > 1)} of {used.n_particles:,} particles"
            whose = "B" if self.alpha.key.endswith("_b") else "the picture"
            controls_area().caption(
                f"This is heavy for {len(subject.studied):,} trials, so {whose} uses {runs}."
            )
        return Scene(subject, asked, tuple((name, s.key) for name, s in self._sliders().items()))

    def _sliders(self) -> dict[str, Slider]:
        return {name: each for name, each in self._asdict().items() if isinstance(each, Slider)}


DOTS = DotControls()
# At the paper's alpha the prior almost never opens a second context, which would teach little.
LEARN = DOTS.with_suffix("_learn", START._replace(alpha=1.0, rho=0.8))
