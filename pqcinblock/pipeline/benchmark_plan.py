"""Which units the benchmark has, in what order, and what each asks of its worker."""

import math
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from pqcinblock.algorithms import is_compiled
from pqcinblock.algorithms.native_scheme import BUNDLED_LIBRARY
from pqcinblock.benchmarker.harness import WARM_UP_SHARE, RoundPlan
from pqcinblock.benchmarker.machine import measuring_cores, usable_cores
from pqcinblock.config.settings import Settings
from pqcinblock.core.manifest import Manifest, PlannedMeasurement, Task
from pqcinblock.core.records import Target
from pqcinblock.datasets.hash_based import standard_parameters
from pqcinblock.results.units import Samples, unit_name

MINIMUM_SAMPLES = 10
SCALING_ROUNDS, ENERGY_ROUNDS = 5, 4
FEWEST_ROUNDS = 5
"""Before --precision may stop a variant: fewer can agree by chance."""
DEFAULT_BATCH_SIZE = 1024


def _share(total: int, rounds: int, index: int) -> int:
    return total // rounds + (index < total % rounds)


def _rounds(settings: Settings) -> int:
    return min(settings.rounds, settings.runs)


def _certain_rounds(settings: Settings) -> int:
    return min(_rounds(settings), FEWEST_ROUNDS) if settings.precision else _rounds(settings)


def plan_measurements(
    targets: Sequence[Target], settings: Settings, has_counters: bool = False
) -> tuple[PlannedMeasurement, ...]:
    """In the order in which they run."""
    first_size = settings.message_size[0]
    probed = [index for index, target in enumerate(targets) if target.message_bytes == first_size]
    passes: list[tuple[Task, int, list[int]]] = [
        ("round", _rounds(settings), list(range(len(targets))))
    ]
    if settings.threads or settings.batch_size:
        signers = [index for index in probed if targets[index].variant.kind == "signature"]
        passes.append(("scaling", min(_rounds(settings), SCALING_ROUNDS), signers))
    if settings.memory:
        passes.append(("memory", 1, probed))
    if has_counters:
        passes.append(("energy", min(_rounds(settings), ENERGY_ROUNDS), probed))
    shuffler = random.Random(settings.seed)
    of_targets = [
        _planned(targets[index], index, task, number)
        for task, rounds, indices in passes
        for number in range(rounds)
        for index in shuffler.sample(indices, len(indices))
    ]
    general: dict[Task, int] = {
        "tls": settings.tls * _certain_rounds(settings),
        "crowding": int(settings.measure_jobs > 1 and bool(targets) and BUNDLED_LIBRARY.is_file()),
    }
    of_run = [
        PlannedMeasurement(name=f"benchmark/{task}-{number}", target=None, task=task, round=number)
        for task, rounds in general.items()
        for number in range(rounds)
    ]
    return (*of_targets, *of_run)


def sharing_notices(jobs: int) -> list[str]:
    if jobs == 1:
        return []
    if sys.platform != "linux":
        return ["--measure-jobs: only Linux pins a worker to a core, so workers may share one."]
    if (cores := min(measuring_cores(jobs)[1], usable_cores())) < jobs:
        return [
            f"--measure-jobs {jobs} is more than the physical cores to be had ({cores}). Workers "
            "share cores, so their times are too high."
        ]
    return []


def _planned(target: Target, index: int, task: Task, number: int) -> PlannedMeasurement:
    labels = [target.variant.name, target.provider, task, str(number)]
    name = unit_name("benchmark", labels, asdict(target))
    return PlannedMeasurement(name=name, target=index, task=task, round=number)


def announcement(targets: Sequence[Target], settings: Settings) -> str:
    count = len({target.variant.name for target in targets if not target.baseline_only})
    text = f"Variants: {count}. Samples: {settings.runs:,} each. Rounds: {_rounds(settings)}."
    if settings.precision:
        text += (
            f" A variant stops at ±{100 * settings.precision:g}%, after {FEWEST_ROUNDS} or more."
        )
    elif settings.max_time:
        text += (
            f" Key generation and signing stop after {settings.max_time:g} s for each variant, "
            f"but not below {MINIMUM_SAMPLES} samples; --max-time 0 takes them all."
        )
    return text


def _warmed_out(earlier: Sequence[Samples], allowed_s: float, rounds: int) -> list[str]:
    """A fast operation is not among them: if its warm-up is slow, so is each process's start."""
    warm_up_s, shortest_s = Counter[str](), dict[str, float]()
    for samples in earlier:
        warm_up_s.update(samples.warm_up_s)
        shortest_s |= {name: min(each) / 1e9 for name, each in samples.samples_ns.items()}
    slow = (name for name, call_s in shortest_s.items() if call_s >= allowed_s / rounds)
    return [name for name in slow if 0 < allowed_s <= warm_up_s[name]]


def _keys_warm_signing(target: Target) -> bool:
    """A hash-based signature takes up to seconds, in the code that has just made the keys."""
    is_hash_based = all(standard_parameters(part.name) for _, part in target.parts)
    return is_hash_based and is_compiled(provider for provider, _ in target.parts)


def _round_plan(
    settings: Settings, number: int, message_bytes: int, earlier: Sequence[Samples]
) -> RoundPlan:
    rounds = _rounds(settings)
    return RoundPlan(
        runs=_share(settings.runs, rounds, number),
        minimum_runs=max(1, _share(MINIMUM_SAMPLES, rounds, number)),
        warm_up=math.ceil(settings.warm_up / rounds),
        cap_s=settings.max_time / rounds,
        message_bytes=message_bytes,
        warmed_out=_warmed_out(earlier, WARM_UP_SHARE * settings.max_time, rounds),
        is_first=number == 0,
    )


def request_of(
    unit: PlannedMeasurement, manifest: Manifest, settings: Settings, earlier: Sequence[Samples]
) -> dict[str, Any]:
    """`earlier` are the target's finished rounds."""
    if unit.target is None:
        return {
            "task": unit.task,
            "plan": asdict(_round_plan(settings, unit.round, 0, ())),
            "cpus": measuring_cores(settings.measure_jobs)[0],
        }
    target, providers = manifest.targets[unit.target], manifest.providers
    request = {
        "task": unit.task,
        "variant": asdict(target.variant),
        "parts": [(providers[name].location, asdict(part)) for name, part in target.parts],
        "message_bytes": target.message_bytes,
    }
    if unit.task == "scaling":
        threads = sorted({1, *(settings.threads or [usable_cores()])})
        sizes = sorted(settings.batch_size or [DEFAULT_BATCH_SIZE])
        return request | {"points": [(count, size) for size in sizes for count in threads]}
    plan = _round_plan(settings, unit.round, target.message_bytes, earlier)
    if settings.max_time and _keys_warm_signing(target):
        plan = replace(plan, warmed_out=[*plan.warmed_out, "sign"])
    return request | {"plan": asdict(plan)}
