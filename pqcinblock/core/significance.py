"""Whether groups of rounds differ. A round's samples are correlated, so each round counts once."""

import itertools
import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

import numpy as np
import scipy

from pqcinblock.core import stats
from pqcinblock.core.records import Floats

ALPHA = 0.05
MOST_EXACT_PAIRS = 400
MIN_EFFECT = 0.03
"""Separate runs drift a little, unseen by their rounds; an interval must clear this much."""
NOTABLE_EFFECT = 0.1
"""A ratio this far from 1 is never called no difference, however uncertain it is."""
DOUBT_PER_SPEED_GAP = 0.3
"""Rounds cannot show the error of setting two runs at one speed. Calibrated on runs of the same
code, so that 95 % of the intervals hold 1; see docs/benchmarker.md."""
TOO_FEW = "too few rounds"


def pairwise_p_values(groups: Sequence[Floats]) -> tuple[str, dict[tuple[int, int], float]]:
    """The test's name, and a p-value for each pair of groups.

    Each pair is ranked alone. In ranks pooled over all groups, as in Dunn's test, neighbours stay
    close however far apart their times are.
    """
    pairs = list(itertools.combinations(range(len(groups)), 2))
    p_values = {
        (first, second): min(1.0, len(pairs) * _p_value(groups[first], groups[second]))
        for first, second in pairs
    }
    return "Mann-Whitney" if len(pairs) == 1 else "Mann-Whitney, Bonferroni", p_values


def _p_value(first: Floats, second: Floats) -> float:
    return float(scipy.stats.mannwhitneyu(first, second).pvalue)


def can_differ(first_rounds: int, second_rounds: int, pairs: int) -> bool:
    """Whether even rounds that do not overlap at all would pass the test."""
    apart = np.arange(float(first_rounds + second_rounds))
    return pairs * _p_value(apart[:first_rounds], apart[first_rounds:]) < ALPHA


@cache
def _ratios_left_out(first: int, second: int) -> int:
    """How many of the pairs' ratios lie beyond each end of the interval; -1 if there is none."""
    tail = 1 - stats.UPPER_QUANTILE
    if first * second > MOST_EXACT_PAIRS:
        deviation = math.sqrt(first * second * (first + second + 1) / 12)
        return math.floor(first * second / 2 - 0.5 + NormalDist().inv_cdf(tail) * deviation)
    # The counts of each value of U are the coefficients of a Gaussian binomial.
    ways = np.zeros(first * second + 1)
    ways[0] = 1
    for index in range(1, first + 1):
        ways[second + index :] -= ways[: -(second + index)].copy()
        for start in range(index):
            ways[start::index] = ways[start::index].cumsum()
    return int(np.searchsorted(ways.cumsum() / ways.sum(), tail, side="right")) - 1


def ratio_of_medians(reference: Floats, other: Floats) -> tuple[float, float, float]:
    """`other` over `reference`, with the interval that the Mann-Whitney test gives (Moses)."""
    ratio = float(np.median(other) / np.median(reference))
    if (left_out := _ratios_left_out(reference.size, other.size)) < 0:
        return ratio, math.nan, math.nan
    ratios = np.sort(np.divide.outer(other, reference), axis=None)
    return ratio, min(ratio, float(ratios[left_out])), max(ratio, float(ratios[-1 - left_out]))


def widened(ratio: float, low: float, high: float, speed_gap: float) -> tuple[float, float]:
    """The interval, for sides whose machine ran at speeds this share apart."""
    if not speed_gap:
        return low, high
    doubt = DOUBT_PER_SPEED_GAP * math.log1p(speed_gap)
    below, above = (math.hypot(math.log(end / ratio), doubt) for end in (low, high))
    return ratio * math.exp(-below), ratio * math.exp(above)


def verdict(ratio: float, low: float, high: float, p_value: float) -> str:
    if p_value < ALPHA and max(low, 1 / high) - 1 >= MIN_EFFECT:
        return "slower" if ratio > 1 else "faster"
    return "no difference" if max(ratio, 1 / ratio) - 1 < NOTABLE_EFFECT else "inconclusive"
