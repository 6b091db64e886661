"""Explaining a person's recall errors by least squares, one block at a time from all the others."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats, Ints
from contextmem.spatial.data.subject import Subject

WILD = 0.4  # A click that misses by more is taken for a lapse, and left out.
STRETCH = 8  # Trials to a fold, where there are too few blocks.
FEWEST_BLOCKS = 5


class Regression(NamedTuple):
    coefficients: Floats  # (terms,)
    without_each: Floats  # (folds, terms): the same, with one fold left out
    held_out: Floats  # (trials, dims): each error as the other folds predict it
    gram: Floats  # (terms, terms)


def folds_of(subject: Subject) -> Ints:
    """Each stretch of a block is one, since a block may come round again."""
    stretches = np.r_[0, (np.diff(subject.blocks) != 0).cumsum()]
    if subject.blocks.all() and stretches[-1] + 1 >= FEWEST_BLOCKS:
        return stretches
    count = len(subject.blocks)
    return np.arange(count) // max(min(STRETCH, count // FEWEST_BLOCKS), 1)


def is_tame(misses: Floats) -> np.ndarray:
    return np.linalg.norm(misses, axis=1) <= WILD


def regress(
    terms: Floats, errors: Floats, folds: Ints, used: np.ndarray, shrinking: ArrayLike = 0
) -> Regression:
    """`terms` is (trials, dims, terms). Only the `used` trials are fitted.

    `shrinking` is each term's ridge penalty.
    """
    n_terms = terms.shape[2]
    both = np.concatenate([terms, errors[:, :, None]], axis=2)[used]
    by_fold = np.zeros((folds.max() + 1, n_terms, n_terms + 1))
    np.add.at(by_fold, folds[used], both[:, :, :-1].transpose(0, 2, 1) @ both)
    whole = by_fold.sum(axis=0)
    sums = np.concatenate([whole[None], whole - by_fold])
    ridge = np.add(shrinking, 1e-9) * np.eye(n_terms)  # A term that never varies gets 0.
    solved = np.linalg.solve(sums[:, :, :-1] + ridge, sums[:, :, -1:])[:, :, 0]
    held_out = np.einsum("tij,tj->ti", terms, solved[1:][folds])
    return Regression(solved[0], solved[1:][np.unique(folds[used])], held_out, whole[:, :-1])


def variance_explained(subject: Subject, shifts: Floats) -> float:
    """The share of the squared error, lapses apart, that `shifts` remove. It can be negative."""
    errors = subject.errors
    used = is_tame(errors) & np.isfinite(shifts[:, 0])
    total = (errors[used] ** 2).sum()
    return float(1 - ((errors - shifts)[used] ** 2).sum() / total) if total else np.nan


def rescaled(subject: Subject, shifts: Floats) -> Floats:
    """The shifts at the size that suits this person's other blocks best."""
    errors = subject.errors
    used = is_tame(errors) & np.isfinite(shifts[:, 0])
    return regress(shifts[:, :, None], errors, folds_of(subject), used).held_out
