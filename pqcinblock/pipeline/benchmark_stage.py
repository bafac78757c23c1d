"""Runs the benchmark's units: round by round, with the variants shuffled in each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from pqcinblock.algorithms import BUILT_IN, RUNNER_PROVIDERS
from pqcinblock.benchmarker.lanes import Job, run_jobs
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.config.settings import Settings
from pqcinblock.manifest import PlannedMeasurement
from pqcinblock.pipeline.benchmark_plan import announcement, request_of
from pqcinblock.records import Reporter
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import finished_units
from pqcinblock.results.units import BENCHMARK_UNITS, BenchmarkUnit

FORKABLE_PROVIDERS = set(BUILT_IN) - set(RUNNER_PROVIDERS)
"""They start no process or thread that could outlive a round."""


class BenchmarkStage:
    def __init__(self, folder: ResultsFolder, settings: Settings, supervisor: Supervisor) -> None:
        self._folder, self._settings, self._supervisor = folder, settings, supervisor
        self._targets = folder.manifest.targets
        self._failed: set[int] = set()
        self._warm_up_s: dict[int, Counter[str]] = defaultdict(Counter)
        for planned, unit in finished_units(folder):
            self._note(planned, unit)

    def pending(self) -> list[PlannedMeasurement]:
        return [
            unit
            for unit in self._folder.manifest.units.benchmark
            if self._is_needed(unit) and not self._folder.has_unit(unit.name)
        ]

    def _is_needed(self, unit: PlannedMeasurement) -> bool:
        return unit.target not in self._failed

    def run(self, reporter: Reporter) -> None:
        if not (pending := self.pending()):
            return
        reporter.notice(announcement(self._targets, self._settings))

        def jobs() -> Iterator[Job]:
            for done, unit in enumerate(pending):
                detail = f"{self._targets[unit.target].variant.name}, {unit.task} {unit.round + 1}"
                reporter.progress("Measuring", done, len(pending), detail)
                if self._is_needed(unit):
                    yield self._job(unit)

        self._run(jobs(), ())
        reporter.progress("Measuring", len(pending), len(pending), "")

    def _job(self, unit: PlannedMeasurement) -> Job:
        warm_up_s = self._warm_up_s[unit.target]
        request = request_of(unit, self._folder.manifest, self._settings, warm_up_s)
        providers = {name for name, _ in self._targets[unit.target].parts}
        is_forked = unit.task == "round" and providers <= FORKABLE_PROVIDERS
        return Job(unit, request, unit.round if is_forked else None)

    def _run(self, jobs: Iterator[Job], cores: Sequence[int]) -> None:
        with closing(run_jobs(jobs, self._supervisor, cores)) as outcomes:
            for outcome in outcomes:
                record = outcome._asdict()
                planned = record.pop("key")
                unit = BENCHMARK_UNITS[planned.task](**record)
                self._folder.write_unit(planned.name, unit)
                self._note(planned, unit)

    def _note(self, planned: PlannedMeasurement, unit: BenchmarkUnit[Any]) -> None:
        if planned.task != "round":
            return
        if unit.result is None:
            self._failed.add(planned.target)
        else:
            self._warm_up_s[planned.target].update(unit.result.warm_up_s)
