"""What a reader must know before trusting a benchmark's numbers."""

from collections.abc import Iterator, Sequence

import numpy as np

from pqcinblock.core.names import listed
from pqcinblock.core.records import Measurement
from pqcinblock.core.steady_times import best_timing, is_sure

UNSTABLE_HALF_WIDTH = 0.15


def _instability(measurement: Measurement) -> str | None:
    """Why the mean of the operation that nodes run is uncertain, if it is."""
    if not best_timing(measurement, measurement.node_operation).half_width > UNSTABLE_HALF_WIDTH:
        return None
    rounds = measurement.rounds_ms[measurement.node_operation]
    medians = [np.median(samples) for samples in rounds]
    if max(medians) > (1 + UNSTABLE_HALF_WIDTH) * min(medians):
        return "its speed changed between processes, as with a shared or throttled CPU"
    return "a few very slow samples, as from interrupts, move the mean; the median is steadier"


def _precision_notes(measurements: Sequence[Measurement], precision: float) -> Iterator[str]:
    unsure = []
    for measurement in measurements:
        if not is_sure(measurement, precision):
            half_width = best_timing(measurement, measurement.node_operation).half_width
            reached = f"±{half_width:.1%}" if half_width > 0 else "one round"
            unsure.append(f"{measurement.target.variant.name} ({reached})")
    if unsure:
        each = ", ".join(unsure)
        yield f"These never reached ±{100 * precision:g}%: {each}. Raise --runs and --rounds."


def benchmark_notes(
    measurements: Sequence[Measurement], precision: float | None = None
) -> Iterator[str]:
    if precision:
        yield from _precision_notes(measurements, precision)
    if busy := next((m for m in measurements if m.was_machine_busy), None):
        yield (
            f"The machine was busy: other programs used {busy.others_cores:.1f} cores "
            "during the benchmark, so its times may be high."
        )
    causes: dict[str, list[str]] = {}
    for measurement in measurements:
        if cause := _instability(measurement):
            causes.setdefault(cause, []).append(measurement.target.variant.name)
    for cause, names in causes.items():
        yield f"Unstable (±{UNSTABLE_HALF_WIDTH:.0%} or more): {listed(names)}. Cause: {cause}."
