"""A Subject or a Person that a user builds is either refused or safe to compute with."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contextmem as cm
from contextmem import coin
from contextmem.spatial.data.subject import first_trials
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: {"studied": s.studied[:100]}, r"recalled must have shape \(100, 2\)"),
        (
            lambda s: {n: getattr(s, n)[:100] for n in ("studied", "recalled", "blocks", "trials")},
            "predictions.after must hold whole numbers from 1 to 100",
        ),
        (lambda s: {"studied": s.studied * np.nan}, "studied must hold finite"),
        (lambda s: {"recalled": s.recalled * np.inf}, "recalled must hold finite"),
        (lambda s: {"blocks": -s.blocks}, "blocks must hold whole"),
        (lambda s: {"blocks": s.blocks / 2}, "blocks must hold whole"),
        (lambda s: {"trials": None}, "trials must have shape"),
        (lambda s: {"predictions": None}, "predictions must hold"),
        (lambda s: {"predictions": s.predictions._replace(horizon=[1])}, "predictions.horizon"),
        (lambda s: {"name": 4}, "name must be text"),
    ],
)
def test_a_subject_that_does_not_hang_together_is_refused(simulated, change, cause):
    subject = simulated["simulated-1"]
    with pytest.raises(cm.InputError, match=cause):
        replace(subject, **change(subject))


def test_lists_and_predictions_out_of_order_give_the_same_fit(simulated):
    subject = first_trials(simulated["simulated-4"], 60)
    backwards = [column[::-1].tolist() for column in subject.predictions]
    remade = replace(subject, studied=subject.studied.tolist(), predictions=backwards)
    pd.testing.assert_frame_equal(cm.fit(remade), cm.fit(subject))


@pytest.mark.slow
@given(st.integers(0, 60), st.integers(0, 40), st.sampled_from([0, 1, 7]), st.booleans())
def test_any_stretch_of_a_subject_is_fitted_or_refused(start, count, spacing, has_gaps):
    (subject,) = cm.load(ROOT / "sample_data" / "simulated-2.csv").values()
    kept = slice(start, start + count)
    after, horizon, position = subject.predictions
    asked = (after > start) & (after <= start + count)
    recalled = subject.recalled[kept].copy()
    recalled[::3, 1] = np.nan if has_gaps else 0
    stretch = cm.Subject(
        "stretch",
        subject.studied[kept],
        recalled,
        subject.blocks[kept] * spacing,
        subject.trials[kept],
        (after[asked] - start, horizon[asked], position[asked]),
    )
    if not count:
        for analyse in (cm.run_filter, cm.fit, cm.sweep, cm.show):
            with pytest.raises(cm.InputError, match="1 to 5,000 trials"):
                analyse(stretch)
        return
    assert cm.fit(stretch)["predictions"][0] == asked.sum()
    assert len(cm.run_filter(stretch).to_frame()) == count
    assert len(cm.sweep(stretch, alpha=[1], rho=[0.5], sigma_x=[0.1], repetitions=1)) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 1], [0]), "adaptation must have shape"),
        (([[0, 1]], [[0, 1]]), "perturbations must have shape"),
        (([0, np.inf], [0, 1]), "perturbations must hold finite"),
        (([0, 1], ["a", "b"]), "adaptation must be an array of numbers"),
        (([0, 1], [0, 1], ["red"]), "cues must be"),
    ],
)
def test_a_person_who_does_not_hang_together_is_refused(arguments, cause):
    with pytest.raises(cm.InputError, match=cause):
        coin.Person("ann", *arguments)
