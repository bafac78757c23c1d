"""Ranks that admit ties."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class Estimate(NamedTuple):
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def overlaps(self, other: "Estimate") -> bool:
        """An estimate with no interval is a point."""
        (low, high), (other_low, other_high) = self._ends(), other._ends()
        return max(low, other_low) <= min(high, other_high) or math.isclose(self.mean, other.mean)

    def _ends(self) -> tuple[float, float]:
        return (self.low, self.high) if self.low <= self.high else (self.mean, self.mean)


def rank(estimates: Mapping[str, Estimate], more_is_better: bool = False) -> dict[str, int]:
    """In the order of the means, best first. Names share a rank only if each overlaps each other.

    The next rank skips their number.
    """
    known = [name for name, estimate in estimates.items() if not math.isnan(estimate.mean)]
    ranks: dict[str, int] = {}
    tied: list[Estimate] = []
    for name in sorted(known, key=lambda name: estimates[name].mean, reverse=more_is_better):
        own = estimates[name]
        if tied and own.mean != tied[-1].mean and not all(map(own.overlaps, tied)):
            tied = []
        ranks[name] = len(ranks) + 1 - len(tied)
        tied.append(own)
    return ranks


def firsts(ranks: Mapping[str, int]) -> list[str]:
    return [name for name, place in ranks.items() if place == 1]
