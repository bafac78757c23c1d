"""Which units the benchmark has, in what order, and what each asks of its worker."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pqcinblock.benchmarker.harness import WARM_UP_SHARE, RoundPlan
from pqcinblock.benchmarker.machine import usable_cores
from pqcinblock.config.settings import Settings
from pqcinblock.manifest import Manifest, PlannedMeasurement, Task
from pqcinblock.records import Target
from pqcinblock.results.units import unit_name

MINIMUM_SAMPLES = 10
SCALING_ROUNDS = 5
DEFAULT_BATCH_SIZE = 1024


def _share(total: int, rounds: int, index: int) -> int:
    return total // rounds + (index < total % rounds)


def _rounds(settings: Settings) -> int:
    return min(settings.rounds, settings.runs)


def plan_measurements(
    targets: Sequence[Target], settings: Settings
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
    shuffler = random.Random(settings.seed)
    return tuple(
        _planned(targets[index], index, task, number)
        for task, rounds, indices in passes
        for number in range(rounds)
        for index in shuffler.sample(indices, len(indices))
    )


def _planned(target: Target, index: int, task: Task, number: int) -> PlannedMeasurement:
    labels = [target.variant.name, target.provider, task, str(number)]
    name = unit_name("benchmark", labels, asdict(target))
    return PlannedMeasurement(name=name, target=index, task=task, round=number)


def announcement(targets: Sequence[Target], settings: Settings) -> str:
    count = len({target.variant.name for target in targets if not target.baseline_only})
    text = f"Variants: {count}. Samples: {settings.runs:,} each. Rounds: {_rounds(settings)}."
    if settings.max_time:
        text += (
            f" Key generation and signing stop after {settings.max_time:g} s for each variant, "
            f"but not below {MINIMUM_SAMPLES} samples; --max-time 0 takes them all."
        )
    return text


def _round_plan(
    settings: Settings, number: int, message_bytes: int, warm_up_s: Mapping[str, float]
) -> RoundPlan:
    rounds, allowed_s = _rounds(settings), WARM_UP_SHARE * settings.max_time
    return RoundPlan(
        runs=_share(settings.runs, rounds, number),
        minimum_runs=max(1, _share(MINIMUM_SAMPLES, rounds, number)),
        warm_up=math.ceil(settings.warm_up / rounds),
        cap_s=settings.max_time / rounds,
        message_bytes=message_bytes,
        warmed_out=[operation for operation in warm_up_s if 0 < allowed_s <= warm_up_s[operation]],
        is_first=number == 0,
    )


def request_of(
    unit: PlannedMeasurement, manifest: Manifest, settings: Settings, warm_up_s: Mapping[str, float]
) -> dict[str, Any]:
    """`warm_up_s` is what each operation's warm-up has taken in the target's earlier rounds."""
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
    plan = _round_plan(settings, unit.round, target.message_bytes, warm_up_s)
    return request | {"plan": asdict(plan)}
