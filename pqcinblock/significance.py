"""Whether groups of rounds differ. A round's samples are correlated, so each round counts once."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy import stats as tests

from pqcinblock import stats
from pqcinblock.records import Floats

ALPHA = 0.05
MIN_EFFECT = 0.03
"""Separate runs drift a little, unseen by their rounds; less than this is no difference."""


def pairwise_p_values(groups: Sequence[Floats]) -> tuple[str, dict[tuple[int, int], float]]:
    """The test's name, and a p-value for each pair of groups."""
    pairs = list(itertools.combinations(range(len(groups)), 2))
    if len(groups) == 2:
        return "Mann-Whitney", {(0, 1): float(tests.mannwhitneyu(groups[0], groups[1]).pvalue)}
    name, pooled = "Kruskal-Wallis, Dunn, Bonferroni", np.concatenate(groups)
    if np.ptp(pooled) == 0:
        return name, dict.fromkeys(pairs, 1.0)
    overall = float(tests.kruskal(*groups).pvalue)
    ranks = tests.rankdata(pooled)
    means = [part.mean() for part in np.split(ranks, np.cumsum([g.size for g in groups])[:-1])]
    p_values = {}
    for first, second in pairs:
        # The variance of the ranks is Dunn's N(N+1)/12, with its correction for ties.
        error = math.sqrt(ranks.var(ddof=1) * (1 / groups[first].size + 1 / groups[second].size))
        dunn = 2 * float(tests.norm.sf(abs(means[first] - means[second]) / error))
        p_values[first, second] = max(overall, min(1.0, dunn * len(pairs)))
    return name, p_values


def ratio_of_medians(reference: Floats, other: Floats) -> tuple[float, float, float]:
    """`other` over `reference`, with a bootstrap interval."""
    below, above = (
        np.median(group[stats.resampled_indices(group.size, stream)], axis=1)
        for stream, group in enumerate((reference, other))
    )
    rounds = min(reference.size, other.size)
    return float(np.median(other) / np.median(reference)), *stats.percentile_interval(
        above / below, rounds
    )


def verdict(ratio: float, p_value: float) -> str:
    if p_value >= ALPHA or abs(math.log(ratio)) < math.log(1 + MIN_EFFECT):
        return "no difference"
    return "slower" if ratio > 1 else "faster"
