"""Gathers the benchmark's rounds into measurements."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pqcinblock.algorithms import is_compiled
from pqcinblock.core import steady_times
from pqcinblock.core.records import Measurement, Target, Turns
from pqcinblock.plugin import OPERATIONS
from pqcinblock.results.units import Samples


def at_one_speed(measurements: Sequence[Measurement]) -> list[Measurement]:
    """Gives them all the baseline's quiet time over the whole run."""
    turns = (each for m in measurements for each in m.turns.get(m.node_operation, ()))
    quiet_ms = steady_times.quiet_baseline_ms(turns)
    return [replace(m, quiet_baseline_ms=quiet_ms) if m.turns else m for m in measurements]


def turns_of(stored: Sequence[tuple[int, int]]) -> Turns:
    samples, baseline_ns = np.array(stored).T
    return Turns(samples, baseline_ns / 1e6)


def measurement_of(target: Target, rounds: Sequence[Samples]) -> Measurement:
    rounds_ms = {
        operation: tuple(np.array(r.samples_ns[operation]) / 1e6 for r in having)
        for operation in OPERATIONS[target.variant.kind]
        if (having := [r for r in rounds if operation in r.samples_ns])
    }
    lengths: dict[str, Counter[int]] = defaultdict(Counter)
    for result in rounds:
        for name, counts in result.sizes.items():
            lengths[name].update(counts)
    sizes = {
        name: np.array(sorted(counts.elements()), dtype=float) for name, counts in lengths.items()
    }
    turns = {
        operation: tuple(turns_of(result.turns[operation]) for result in rounds)
        for operation in rounds_ms
        if all(operation in result.turns for result in rounds)
    }
    is_even = is_compiled(provider for provider, _ in target.parts)
    return Measurement(target, rounds_ms, sizes, rounds[0].signing, turns, has_even_work=is_even)


def labelled(measurements: Sequence[Measurement]) -> dict[str, Measurement]:
    """The signature measurements that stand for their variants: those at the first message size.

    A variant that several providers measured is labelled `variant@provider`.
    """
    firsts: dict[tuple[str, str], Measurement] = {}
    for measurement in measurements:
        target = measurement.target
        if target.variant.kind == "signature" and not target.baseline_only:
            firsts.setdefault((target.variant.name, target.provider), measurement)
    providers = Counter(name for name, _ in firsts)
    return {
        name if providers[name] == 1 else f"{name}@{provider}": measurement
        for (name, provider), measurement in firsts.items()
    }
