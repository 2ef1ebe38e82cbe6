"""Counts from simulated games, and the estimates that they give."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

WINS = "win_rate"
_Z_95 = 1.959964


class Estimate(NamedTuple):
    """A mean and its 95% confidence interval, which one sample alone cannot give."""

    mean: float
    low: float | None
    high: float | None
    samples: int


class Tally:
    """How often each statistic took each value. Counts add up exactly, in any order."""

    def __init__(self) -> None:
        self.games = 0
        self.counts: dict[tuple[str, int | None], Counter[float]] = defaultdict(Counter)

    def add(self, name: str, value: float, seat: int | None = None) -> None:
        self.counts[name, seat][value] += 1

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        for key, counts in other.counts.items():
            self.counts[key].update(counts)

    def estimate(self, name: str, seat: int | None = None) -> Estimate:
        """A statistic with `_rate` in its name counts only ones and zeros."""
        counts = self.counts[name, seat]
        samples = counts.total()
        mean = math.fsum(value * count for value, count in counts.items()) / samples
        if "_rate" in name:
            return _wilson(mean, samples)
        if samples == 1:
            return Estimate(mean, None, None, samples)
        squares = math.fsum((value - mean) ** 2 * count for value, count in counts.items())
        margin = _Z_95 * math.sqrt(squares / (samples - 1) / samples)
        return Estimate(mean, mean - margin, mean + margin, samples)

    def share(self, name: str, seat: int | None = None) -> Estimate:
        """Of values from 0 to 1. Two made-up samples at each end keep a short run's interval wide.

        For ones and zeros alone, that is the interval of Agresti and Coull.
        """
        counts, padding = self.counts[name, seat], _Z_95**2 / 2
        samples, padded = counts.total(), [*counts.items(), (0, padding), (1, padding)]
        size = samples + 2 * padding
        centre = math.fsum(value * count for value, count in padded) / size
        squares = math.fsum((value - centre) ** 2 * count for value, count in padded)
        margin = _Z_95 * math.sqrt(squares) / size
        mean = math.fsum(value * count for value, count in counts.items()) / samples
        return Estimate(mean, max(0.0, centre - margin), min(1.0, centre + margin), samples)


def _wilson(rate: float, samples: int) -> Estimate:
    """Unlike the normal interval, this one stays honest near 0 and 1."""
    pull = _Z_95**2 / samples
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Estimate(rate, max(0.0, centre - margin), min(1.0, centre + margin), samples)
