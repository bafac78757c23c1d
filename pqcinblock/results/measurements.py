"""Gathers the benchmark's units into measurements."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pqcinblock.algorithms import is_compiled
from pqcinblock.core import steady_times
from pqcinblock.core.manifest import PlannedMeasurement
from pqcinblock.core.records import Failure, Measurement, Target, Turns
from pqcinblock.plugin import OPERATIONS
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.units import BENCHMARK_UNITS, BenchmarkUnit, Samples, TlsRound


@dataclass
class Benchmark:
    measurements: list[Measurement] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    scaling: dict[Target, dict[tuple[int, int], list[float]]] = field(default_factory=dict)
    """Verifications a second in each round, by (threads, batch size)."""
    memory: dict[Target, dict[str, int | None]] = field(default_factory=dict)
    power: dict[Target, list[dict[str, tuple[float, float]]]] = field(default_factory=dict)
    """In each round and for each operation, watts when idle and when busy."""
    tls: list[TlsRound] = field(default_factory=list)
    crowding_ns: list[tuple[float, float]] = field(default_factory=list)
    others_cores: float = 0.0
    """How many cores other programs kept busy meanwhile."""
    missing: list[PlannedMeasurement] = field(default_factory=list)


def finished_units(
    folder: ResultsFolder,
) -> Iterator[tuple[PlannedMeasurement, BenchmarkUnit[Any]]]:
    for planned in sorted(folder.manifest.units.benchmark, key=lambda unit: unit.round):
        if folder.has_unit(planned.name):
            yield planned, folder.read_unit(planned.name, BENCHMARK_UNITS[planned.task])


def read_benchmark(folder: ResultsFolder) -> Benchmark:
    finished, benchmark = list(finished_units(folder)), Benchmark()
    results: dict[tuple[int | None, str], list[Any]] = defaultdict(list)
    errors: dict[int | None, dict[str, str]] = defaultdict(dict)
    for planned, unit in finished:
        if unit.error is None:
            results[planned.target, planned.task].append(unit.result)
        else:
            errors[planned.target][planned.task] = unit.error
    for index, target in enumerate(folder.manifest.targets):
        for task, error in errors[index].items():
            stage = "benchmark" if task == "round" else task
            benchmark.failures.append(Failure(stage, target.provider, target.variant.name, error))
            results[index, task] = []  # One wrong answer discredits all of a variant's samples.
        if not results[index, "round"]:
            continue
        benchmark.measurements.append(measurement_of(target, results[index, "round"]))
        for threads, batch_size, rate in itertools.chain(*results[index, "scaling"]):
            rates = benchmark.scaling.setdefault(target, {})
            rates.setdefault((threads, batch_size), []).append(rate)
        for figures in results[index, "memory"]:
            benchmark.memory[target] = figures
        if power := list(filter(None, results[index, "energy"])):
            benchmark.power[target] = power
    for task, error in errors[None].items():
        benchmark.failures.append(Failure(task, task, "", error))
        results[None, task] = []
    benchmark.tls = results[None, "tls"]
    benchmark.crowding_ns = list(itertools.chain(*results[None, "crowding"]))
    benchmark.measurements = at_one_speed(benchmark.measurements)
    names = {planned.name for planned, _ in finished}
    benchmark.missing = [
        planned
        for planned in folder.manifest.units.benchmark
        if planned.name not in names and "round" not in errors[planned.target]
    ]
    if wall_s := sum(unit.wall_s for _, unit in finished):
        benchmark.others_cores = sum(unit.others_cpu_s for _, unit in finished) / wall_s
    return benchmark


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
