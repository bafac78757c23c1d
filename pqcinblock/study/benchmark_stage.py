"""Runs the benchmark's units one at a time: round by round, with the variants shuffled in each."""

import math
import random
import time
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from pqcinblock.benchmarker.harness import WARM_UP_SHARE, RoundPlan
from pqcinblock.benchmarker.machine import others_cpu_s, usable_cores
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.plugin import SchemeError
from pqcinblock.records import Reporter, Target
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import read_targets
from pqcinblock.study.settings import Settings

MINIMUM_SAMPLES = 10
SCALING_ROUNDS = 5
DEFAULT_BATCH_SIZE = 1024


@dataclass(frozen=True)
class Unit:
    target: int
    task: str
    round: int

    @property
    def name(self) -> str:
        return f"benchmark/{self.target:05}-{self.task}-{self.round:04}"


def _share(total: int, rounds: int, index: int) -> int:
    return total // rounds + (index < total % rounds)


class BenchmarkStage:
    def __init__(self, folder: ResultsFolder, settings: Settings, supervisor: Supervisor) -> None:
        self._folder, self._settings, self._supervisor = folder, settings, supervisor
        self._targets = read_targets(folder.manifest)
        self._rounds = min(settings.rounds, settings.runs)
        self._failed: set[int] = set()
        self._warm_up_s: dict[int, Counter[str]] = defaultdict(Counter)
        for unit in folder.units("benchmark"):
            self._note(unit)

    def _units(self) -> list[Unit]:
        settings, units = self._settings, []
        extras = [
            index
            for index, target in enumerate(self._targets)
            if target.message_bytes == settings.message_size[0]
        ]
        signers = [index for index in extras if self._targets[index].variant.kind == "signature"]
        passes = [("round", self._rounds, list(range(len(self._targets))))]
        if settings.threads or settings.batch_size:
            passes.append(("scaling", min(self._rounds, SCALING_ROUNDS), signers))
        if settings.memory:
            passes.append(("memory", 1, extras))
        shuffler = random.Random(settings.seed)
        for task, rounds, indices in passes:
            for number in range(rounds):
                units += [Unit(i, task, number) for i in shuffler.sample(indices, len(indices))]
        return units

    def pending(self) -> list[Unit]:
        units = self._units()
        return [
            u for u in units if u.target not in self._failed and not self._folder.has_unit(u.name)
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
            record: dict[str, Any] = asdict(unit)
            start_s, others_s = time.monotonic(), others_cpu_s()
            try:
                record["result"] = self._supervisor.run(self._request(unit, target))
            except SchemeError as error:
                record["error"] = str(error)
            record |= {
                "wall_s": time.monotonic() - start_s,
                "others_cpu_s": others_cpu_s() - others_s,
            }
            self._folder.write_unit(unit.name, record)
            self._note(record)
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

    def _note(self, record: dict[str, Any]) -> None:
        if record["task"] == "round" and "error" in record:
            self._failed.add(record["target"])
        elif record["task"] == "round":
            self._warm_up_s[record["target"]].update(record["result"]["warm_up_s"])

    def _request(self, unit: Unit, target: Target) -> dict[str, Any]:
        settings, providers = self._settings, self._folder.manifest["providers"]
        request = {
            "task": unit.task,
            "variant": asdict(target.variant),
            "parts": [(providers[name]["location"], asdict(part)) for name, part in target.parts],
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
