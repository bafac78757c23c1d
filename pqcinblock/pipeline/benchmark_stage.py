"""Runs the benchmark's units one at a time: round by round, with the variants shuffled in each."""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pqcinblock.benchmarker.harness import WARM_UP_SHARE, RoundPlan
from pqcinblock.benchmarker.machine import others_cpu_s, usable_cores
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.config.settings import Settings
from pqcinblock.manifest import PlannedMeasurement, Task
from pqcinblock.plugin import SchemeError
from pqcinblock.records import Reporter, Target
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import finished_units
from pqcinblock.results.units import BENCHMARK_UNITS, BenchmarkUnit, unit_name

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


class BenchmarkStage:
    def __init__(self, folder: ResultsFolder, settings: Settings, supervisor: Supervisor) -> None:
        self._folder, self._settings, self._supervisor = folder, settings, supervisor
        self._targets, self._rounds = folder.manifest.targets, _rounds(settings)
        self._failed: set[int] = set()
        self._warm_up_s: dict[int, Counter[str]] = defaultdict(Counter)
        for planned, unit in finished_units(folder):
            self._note(planned, unit)

    def pending(self) -> list[PlannedMeasurement]:
        return [
            unit
            for unit in self._folder.manifest.units.benchmark
            if unit.target not in self._failed and not self._folder.has_unit(unit.name)
        ]

    def run(self, reporter: Reporter) -> None:
        pending = self.pending()
        if pending:
            reporter.notice(self._announcement())
        for done, unit in enumerate(pending):
            target = self._targets[unit.target]
            detail = f"{target.variant.name}, {unit.task} {unit.round + 1}"
            reporter.progress("Measuring", done, len(pending), detail)
            if unit.target in self._failed:
                continue
            record: dict[str, Any] = {}
            start_s, others_s = time.monotonic(), others_cpu_s()
            try:
                record["result"] = self._supervisor.run(self._request(unit, target))
            except SchemeError as error:
                record["error"] = str(error)
            record |= {
                "wall_s": time.monotonic() - start_s,
                "others_cpu_s": others_cpu_s() - others_s,
            }
            finished = BENCHMARK_UNITS[unit.task](**record)
            self._folder.write_unit(unit.name, finished)
            self._note(unit, finished)
        if pending:
            reporter.progress("Measuring", len(pending), len(pending), "")

    def _announcement(self) -> str:
        settings = self._settings
        count = len({target.variant.name for target in self._targets if not target.baseline_only})
        text = f"Variants: {count}. Samples: {settings.runs:,} each. Rounds: {self._rounds}."
        if settings.max_time:
            text += (
                f" Key generation and signing stop after {settings.max_time:g} s for each variant, "
                f"but not below {MINIMUM_SAMPLES} samples; --max-time 0 takes them all."
            )
        return text

    def _note(self, planned: PlannedMeasurement, unit: BenchmarkUnit[Any]) -> None:
        if planned.task != "round":
            return
        if unit.result is None:
            self._failed.add(planned.target)
        else:
            self._warm_up_s[planned.target].update(unit.result.warm_up_s)

    def _request(self, unit: PlannedMeasurement, target: Target) -> dict[str, Any]:
        settings, providers = self._settings, self._folder.manifest.providers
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
        spent_s = self._warm_up_s[unit.target]
        plan = RoundPlan(
            runs=_share(settings.runs, self._rounds, unit.round),
            minimum_runs=max(1, _share(MINIMUM_SAMPLES, self._rounds, unit.round)),
            warm_up=math.ceil(settings.warm_up / self._rounds),
            cap_s=settings.max_time / self._rounds,
            message_bytes=target.message_bytes,
            warmed_out=[
                op for op in spent_s if 0 < WARM_UP_SHARE * settings.max_time <= spent_s[op]
            ],
            is_first=unit.round == 0,
        )
        return request | {"plan": asdict(plan)}
