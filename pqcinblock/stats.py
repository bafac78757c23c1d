"""Intervals and summaries. Every interval is 95 %, over independent rounds or replications."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, stdtrit

from pqcinblock.records import Floats

UPPER_QUANTILE = 0.975
RESAMPLES = 4000
# Iglewicz and Hoaglin's modified z-score: 0.6745 (x - median) / MAD, beyond 3.5.
MAD_TO_Z, OUTLIER_Z = 0.6745, 3.5


def mean_interval(replications: Floats) -> tuple[float, float, float]:
    """Mean and Student's interval. One replication has no interval."""
    if np.all(replications == replications[0]) and replications.size > 1:
        return (float(replications[0]),) * 3
    mean = float(replications.mean())
    if replications.size < 2 or not math.isfinite(mean):
        return mean, math.nan, math.nan
    error = float(replications.std(ddof=1)) / math.sqrt(replications.size)
    half_width = float(stdtrit(replications.size - 1, UPPER_QUANTILE)) * error
    return mean, mean - half_width, mean + half_width


def ratio_interval(numerators: Floats, denominators: Floats) -> tuple[float, float, float]:
    """Ratio of the means of paired replications, with the delta method's interval."""
    reference = float(denominators.mean())
    if reference == 0 or not math.isfinite(reference):
        return math.nan, math.nan, math.nan
    ratio = float(numerators.mean()) / reference
    if not math.isfinite(ratio):
        return ratio, ratio, ratio
    centre, low, high = mean_interval((numerators - ratio * denominators) / reference)
    return ratio, max(0.0, ratio + low - centre), ratio + high - centre


def resampled_indices(count: int, stream: int = 0) -> np.ndarray:
    return np.random.default_rng(stream).integers(count, size=(RESAMPLES, count))


def percentile_interval(resampled: Floats, rounds: int) -> tuple[float, float]:
    """The expanded percentile interval (Hesterberg 2015): the plain one is narrow at small n."""
    if rounds < 2:
        return math.nan, math.nan
    tail = float(ndtr(-math.sqrt(rounds / (rounds - 1)) * stdtrit(rounds - 1, UPPER_QUANTILE)))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return float(low), float(high)


def bootstrap_mean(rounds: Sequence[Floats]) -> tuple[float, float]:
    """Interval of the pooled mean, resampling whole rounds: their samples are correlated."""
    sums = np.array([samples.sum() for samples in rounds])
    counts = np.array([samples.size for samples in rounds])
    picks = resampled_indices(len(rounds))
    return percentile_interval(sums[picks].sum(axis=1) / counts[picks].sum(axis=1), len(rounds))


def count_outliers(samples: Floats) -> int:
    distances = np.abs(samples - np.median(samples))
    spread = float(np.median(distances))
    return int((MAD_TO_Z * distances > OUTLIER_Z * spread).sum()) if spread else 0
