"""Runs the benchmark's units: round by round, with the variants shuffled in each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from pqcinblock.algorithms import is_compiled
from pqcinblock.benchmarker.lanes import Job, run_jobs
from pqcinblock.benchmarker.machine import measuring_cores
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.config.settings import Settings
from pqcinblock.core.manifest import PlannedMeasurement
from pqcinblock.core.records import Reporter
from pqcinblock.core.steady_times import is_sure
from pqcinblock.pipeline.benchmark_plan import FEWEST_ROUNDS, announcement, request_of
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import at_one_speed, finished_units, measurement_of
from pqcinblock.results.units import BENCHMARK_UNITS, BenchmarkUnit, Samples

BASELINE_SHARE = 1 / 3
"""Of --precision. The baseline's error is part of every ratio's."""


class BenchmarkStage:
    def __init__(self, folder: ResultsFolder, settings: Settings, supervisor: Supervisor) -> None:
        self._folder, self._settings, self._supervisor = folder, settings, supervisor
        self._targets = folder.manifest.targets
        self._failed: set[int] = set()
        self._rounds: dict[int, dict[int, Samples]] = defaultdict(dict)
        for planned, unit in finished_units(folder):
            self._note(planned, unit)

    def pending(self) -> list[PlannedMeasurement]:
        return [
            unit
            for unit in self._folder.manifest.units.benchmark
            if unit.target not in self._failed and not self._folder.has_unit(unit.name)
        ]

    def run(self, reporter: Reporter) -> None:
        if not (pending := self.pending()):
            return
        reporter.notice(announcement(self._targets, self._settings))
        jobs = self._settings.measure_jobs
        cpus = measuring_cores(jobs)[0] if jobs > 1 else []
        rounds = [unit for unit in pending if unit.task == "round"]
        optional = [u for u in rounds if self._settings.precision and u.round >= FEWEST_ROUNDS]
        self._run(rounds[: len(rounds) - len(optional)], cpus, "Measuring", reporter)
        while optional and (wanted := self._next_of_unsure(optional)):
            self._run(wanted, cpus, "Sharpening", reporter)
            optional = [unit for unit in optional if unit not in wanted]
        if unneeded := set(optional):
            planned = self._folder.manifest.units
            kept = tuple(unit for unit in planned.benchmark if unit not in unneeded)
            self._folder.plan(planned.model_copy(update={"benchmark": kept}))
        # The other tasks need the whole machine.
        self._run([unit for unit in pending if unit.task != "round"], [], "Probing", reporter)

    def _next_of_unsure(self, units: Sequence[PlannedMeasurement]) -> list[PlannedMeasurement]:
        """The first of these rounds for each target that falls short of --precision."""
        measurements = {
            index: measurement_of(self._targets[index], [rounds[n] for n in sorted(rounds)])
            for index, rounds in self._rounds.items()
            if rounds and index not in self._failed
        }
        precision = self._settings.precision or 0
        unsure = {
            index
            for index, each in zip(
                measurements, at_one_speed([*measurements.values()]), strict=True
            )
            if not is_sure(each, precision * (BASELINE_SHARE if each.target.is_baseline else 1))
        }
        firsts = {unit.target: unit for unit in reversed(units) if unit.target in unsure}
        return [unit for unit in units if unit in firsts.values()]

    def _run(
        self,
        units: Sequence[PlannedMeasurement],
        cpus: Sequence[int],
        stage: str,
        reporter: Reporter,
    ) -> None:
        def jobs() -> Iterator[Job]:
            for done, unit in enumerate(units):
                detail = f"{self._folder.manifest.subject_of(unit)}, {unit.task} {unit.round + 1}"
                reporter.progress(stage, done, len(units), detail)
                if unit.target not in self._failed:
                    yield self._job(unit)

        with closing(run_jobs(jobs(), self._supervisor, cpus)) as outcomes:
            for outcome in outcomes:
                record = outcome._asdict()
                planned = record.pop("key")
                unit = BENCHMARK_UNITS[planned.task](**record)
                self._folder.write_unit(planned.name, unit)
                self._note(planned, unit)
        if units:
            reporter.progress(stage, len(units), len(units), "")

    def _job(self, unit: PlannedMeasurement) -> Job:
        earlier, is_forked = [], False
        if unit.target is not None and unit.task == "round":
            earlier = list(self._rounds[unit.target].values())
            is_forked = is_compiled(name for name, _ in self._targets[unit.target].parts)
        request = request_of(unit, self._folder.manifest, self._settings, earlier)
        return Job(unit, request, unit.round if is_forked else None)

    def _note(self, planned: PlannedMeasurement, unit: BenchmarkUnit[Any]) -> None:
        if planned.target is None or planned.task != "round":
            return
        if unit.result is None:
            self._failed.add(planned.target)
        else:
            self._rounds[planned.target][planned.round] = unit.result
