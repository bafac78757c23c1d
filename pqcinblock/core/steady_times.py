"""Steady times: what the samples would have been at the machine's undisturbed speed.

A busy neighbour slows some code by half and other code not at all, so dividing by the baseline's
time is not enough. How far an operation follows the baseline is fitted from their turns.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pqcinblock.core import stats
from pqcinblock.core.records import Floats, Measurement, Timing, Turns

QUIET_QUANTILE = 0.1
FEWEST_TURNS = 16
"""Fewer give no slope, and the samples stay as they are."""
SLOPES = (-0.5, 1.5)
SLOPE_DOUBT = 0.5
"""Added to the interval for each unit by which the quiet speed lies beyond all the turns."""
SHORTEST_MS = 1e-9
STALL_FACTOR = 3
"""Even work that takes this many times its round's median was interrupted."""


class Steady(NamedTuple):
    timing: Timing
    round_medians_ms: Floats
    """Jackknife pseudo-values: they scatter with the error of the slope too."""


def quiet_baseline_ms(turns: Iterable[Turns]) -> float:
    readings = [each.baseline_ms for each in turns]
    return float(np.quantile(np.concatenate(readings), QUIET_QUANTILE)) if readings else 0.0


def usual_baseline_ms(turns: Iterable[Turns]) -> float:
    means = [np.log(each.baseline_ms).mean() for each in turns]
    return math.exp(np.mean(means)) if means else 0.0


def _slope(baseline: Floats, own: Floats) -> float:
    """Least squares, on logarithms."""
    deviations = baseline - baseline.mean()
    if (squares := float(deviations @ deviations)) < 1e-12:
        return 0.0
    return float(np.clip(deviations @ (own - own[0]) / squares, *SLOPES))


def _pseudo_values(whole: Floats, without_each: Floats) -> Floats:
    count = len(without_each)
    return count * whole - (count - 1) * without_each


def _steady(
    rounds_ms: Sequence[Floats], turns: Sequence[Turns], baseline_ms: float, is_baseline: bool
) -> Steady:
    samples_ms, counts = np.concatenate(rounds_ms), np.concatenate([t.samples for t in turns])
    slowdowns = np.log(np.concatenate([t.baseline_ms for t in turns]) / baseline_ms)
    round_of = np.repeat(np.arange(len(turns)), [t.samples.size for t in turns])
    turn_of, starts = np.repeat(np.arange(counts.size), counts), counts.cumsum() - counts
    ordered = samples_ms[np.lexsort((samples_ms, turn_of))]
    middles = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    medians, sums_ms = np.log(np.maximum(middles, SHORTEST_MS)), np.add.reduceat(samples_ms, starts)

    def slope(kept: np.ndarray) -> float:
        """The baseline follows itself exactly; a fit would add its error to every ratio."""
        return 1.0 if is_baseline else _slope(slowdowns[kept], medians[kept])

    def logarithms(kept: np.ndarray) -> Floats:
        """Of the mean and of the median, from these turns alone."""
        excess = slope(kept) * slowdowns[kept]
        mean_ms = max(sums_ms[kept] @ np.exp(-excess) / counts[kept].sum(), SHORTEST_MS)
        median = np.average(medians[kept] - excess, weights=counts[kept])
        return np.array([math.log(mean_ms), median])

    factors = np.exp(-slope(round_of >= 0) * slowdowns)
    timing, whole = Timing.from_samples(samples_ms * factors[turn_of]), logarithms(round_of >= 0)
    if len(turns) < 2:
        return Steady(timing, np.exp(whole[1:]))
    without_each = np.array([logarithms(round_of != left_out) for left_out in range(len(turns))])
    means, round_medians = _pseudo_values(whole, without_each).T
    centre, _, high = stats.mean_interval(means)
    unseen = max(0.0, float(slowdowns.min())) if (factors != 1).any() and not is_baseline else 0
    spread = math.exp(math.hypot(high - centre, SLOPE_DOUBT * unseen))
    timing = replace(timing, interval_ms=(timing.mean_ms / spread, timing.mean_ms * spread))
    return Steady(timing, np.exp(round_medians))


def _without_stalls(samples_ms: Floats) -> Floats:
    median_ms = np.median(samples_ms)
    return np.where(samples_ms > STALL_FACTOR * median_ms, median_ms, samples_ms)


def steady(measurement: Measurement, operation: str, baseline_ms: float = 0) -> Steady | None:
    """At the speed at which the baseline takes `baseline_ms`; by default, its quiet time."""
    turns = measurement.turns.get(operation, ())
    if sum(each.samples.size for each in turns) < FEWEST_TURNS:
        return None
    is_baseline = operation == "verify" and measurement.target.is_baseline
    rounds_ms = measurement.rounds_ms[operation]
    if measurement.has_even_work and operation == measurement.node_operation:
        rounds_ms = tuple(map(_without_stalls, rounds_ms))
    return _steady(rounds_ms, turns, baseline_ms or measurement.quiet_baseline_ms, is_baseline)


@lru_cache(maxsize=512)
def best_timing(measurement: Measurement, operation: str) -> Timing:
    """Steady where that can be had, and else as measured."""
    if steadied := steady(measurement, operation):
        return steadied.timing
    ends = stats.pooled_interval(measurement.rounds_ms[operation])
    timing = Timing.from_samples(measurement.samples_ms(operation))
    return timing if math.isnan(ends[0]) else replace(timing, interval_ms=ends)


def is_sure(measurement: Measurement, precision: float) -> bool:
    return best_timing(measurement, measurement.node_operation).half_width <= precision
