"""Gathers the benchmark's units into measurements."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pqcinblock.plugin import OPERATIONS, Variant
from pqcinblock.records import Failure, Measurement, Target
from pqcinblock.results.folder import ResultsFolder


def read_targets(manifest: Mapping[str, Any]) -> list[Target]:
    return [
        Target(
            Variant(**target["variant"]),
            tuple((provider, Variant(**variant)) for provider, variant in target["parts"]),
            target["message_bytes"],
            target["baseline_only"],
        )
        for target in manifest.get("targets", [])
    ]


@dataclass
class Benchmark:
    measurements: list[Measurement] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    scaling: dict[Target, dict[tuple[int, int], list[float]]] = field(default_factory=dict)
    """Verifications a second in each round, by (threads, batch size)."""
    memory: dict[Target, dict[str, int | None]] = field(default_factory=dict)
    others_cores: float = 0.0
    """How many cores other programs kept busy meanwhile."""


def read_benchmark(folder: ResultsFolder) -> Benchmark:
    units = defaultdict(list)
    for unit in folder.units("benchmark"):
        units[unit["target"]].append(unit)
    benchmark = Benchmark()
    for index, target in enumerate(read_targets(folder.manifest)):
        errors = {unit["task"]: unit["error"] for unit in units[index] if "error" in unit}
        for task, error in errors.items():
            stage = "benchmark" if task == "round" else task
            benchmark.failures.append(Failure(stage, target.provider, target.variant.name, error))
        results = defaultdict(list)
        for unit in (unit for unit in units[index] if unit["task"] not in errors):
            results[unit["task"]].append(unit["result"])
        if not results["round"]:  # One wrong answer discredits all of a variant's samples.
            continue
        benchmark.measurements.append(_measurement(target, results["round"]))
        for threads, batch_size, rate in (
            point for points in results["scaling"] for point in points
        ):
            benchmark.scaling.setdefault(target, {}).setdefault((threads, batch_size), []).append(
                rate
            )
        for figures in results["memory"]:
            benchmark.memory[target] = figures
    every_unit = [unit for group in units.values() for unit in group]
    if wall_s := sum(unit["wall_s"] for unit in every_unit):
        benchmark.others_cores = sum(unit["others_cpu_s"] for unit in every_unit) / wall_s
    return benchmark


def _measurement(target: Target, rounds: Sequence[Mapping[str, Any]]) -> Measurement:
    rounds_ms = {
        operation: tuple(np.array(r["samples_ns"][operation]) / 1e6 for r in having)
        for operation in OPERATIONS[target.variant.kind]
        if (having := [r for r in rounds if operation in r["samples_ns"]])
    }
    lengths: dict[str, Counter[int]] = defaultdict(Counter)
    for result in rounds:
        for name, counts in result["sizes"].items():
            lengths[name].update({int(length): count for length, count in counts.items()})
    sizes = {
        name: np.array(sorted(counts.elements()), dtype=float) for name, counts in lengths.items()
    }
    return Measurement(target, rounds_ms, sizes, rounds[0]["signing"])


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
