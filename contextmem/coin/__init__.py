"""COIN: contextual inference in motor learning (Heald, Lengyel & Wolpert, 2021)."""

from contextmem.coin.analysis.fitting import Fit, fit
from contextmem.coin.data.loading import load
from contextmem.coin.data.person import Person
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.result import Result
from contextmem.coin.model.simulation import simulate

__all__ = ["Fit", "Parameters", "Person", "Result", "fit", "load", "simulate"]
