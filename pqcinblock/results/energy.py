"""Joules for each operation: a core's power over idle, times the operation's steady time."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pqcinblock.core import stats
from pqcinblock.core.records import Measurement, SignatureProfile, Target, Timing
from pqcinblock.core.steady_times import best_timing
from pqcinblock.results.measurements import Benchmark, labelled

MEASURED, ESTIMATED = "measured", "estimated from --watts"


class Power(NamedTuple):
    watts: float
    half_width: float
    """As a share of it."""
    idle_watts: float
    basis: str


def measured_power(benchmark: Benchmark, target: Target, operation: str) -> Power | None:
    """None also where the counters show no more than idle power."""
    if target not in benchmark.power:
        return None
    idle_w, busy_w = np.array([each[operation] for each in benchmark.power[target]]).T
    watts, _, high_w = stats.mean_interval(busy_w - idle_w)
    return Power(watts, high_w / watts - 1, idle_w.mean(), MEASURED) if watts > 0 else None


def _columns(operation: str, timing: Timing, power: Power) -> dict[str, Any]:
    joules = power.watts * timing.mean_ms / 1e3
    half_width = math.hypot(power.half_width, timing.half_width)
    return {
        "operation": operation,
        "joules": joules,
        "ci_low": joules * np.maximum(0, 1 - half_width),
        "ci_high": joules * (1 + half_width),
        "watts": power.watts,
        "idle_watts": power.idle_watts,
        "time_ms": timing.mean_ms,
        "basis": power.basis,
    }


def _assumed(watts: float | None) -> Power | None:
    """An assumption has no interval."""
    return Power(watts, math.nan, math.nan, ESTIMATED) if watts else None


def _measured_rows(
    benchmark: Benchmark, measurement: Measurement, watts: float | None
) -> Iterator[dict[str, Any]]:
    target = measurement.target
    for operation in measurement.rounds_ms:
        if power := measured_power(benchmark, target, operation) or _assumed(watts):
            identity = {
                "provider": target.provider,
                "family": target.variant.family,
                "variant": target.variant.name,
            }
            yield identity | _columns(operation, best_timing(measurement, operation), power)


def energy_rows(
    benchmark: Benchmark, schemes: Sequence[SignatureProfile], watts: float | None
) -> list[dict[str, Any]]:
    """Of what this run measured, at the first message size; then of what it was given."""
    firsts = {(m.target.variant, m.target.provider): m for m in reversed(benchmark.measurements)}
    measurements = [m for m in benchmark.measurements if m in firsts.values()]
    rows = [row for each in measurements for row in _measured_rows(benchmark, each, watts)]
    own_names = labelled(measurements)
    rows += [
        {"provider": scheme.origin, "family": scheme.family, "variant": scheme.name}
        | _columns(operation, timing, power)
        for scheme in schemes
        for operation, timing in (("sign", scheme.sign), ("verify", scheme.verify))
        if scheme.name not in own_names and timing and (power := _assumed(watts))
    ]
    return rows
