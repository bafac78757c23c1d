"""A measurement that runs on request, after the benchmark and with the whole machine.

A new kind is a subclass in this folder, and a module of its name in `benchmarker/tasks/`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from pqcinblock.benchmarker.lanes import Job
from pqcinblock.core.manifest import PlannedUnit
from pqcinblock.core.records import Target
from pqcinblock.pipeline.stage import Phase, Run
from pqcinblock.pipeline.stages.benchmark import (
    TIMES_ARE_IMPORTED,
    Benchmark,
    refuse_with_input_file,
)
from pqcinblock.pipeline.worker_stage import WorkerStage
from pqcinblock.results.units import Result


class Probe(WorkerStage[Result]):
    phase = Phase.PROBE

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.options: Any = self.option_group.among(run.manifest.settings)

    def why_unused(self, option: str) -> str:
        is_own = option in self.option_group.model_fields
        return TIMES_ARE_IMPORTED if is_own and self.question.input_file else ""

    def refuse_input_file(self, *options: str) -> None:
        """For `prepare`: these options ask for the measurement."""
        for option in options:
            if self.question.input_file and getattr(self.options, option):
                raise refuse_with_input_file(option)

    @property
    def measured(self) -> dict[int, Target]:
        """The targets that the benchmark timed, at the first message size."""
        return {
            index: measurement.target
            for index, measurement in self.run.stage(Benchmark).by_target.items()
            if measurement.target.message_bytes == self.question.message_size[0]
        }

    @abstractmethod
    def wanted(self) -> Sequence[PlannedUnit]:
        """Its rounds; none unless it is asked for."""

    def plan(self) -> Sequence[PlannedUnit]:
        return self.without_failed(self.wanted())

    def without_failed(self, units: Sequence[PlannedUnit]) -> list[PlannedUnit]:
        benchmark = self.run.stage(Benchmark)
        untimed = benchmark.errors(benchmark.planned)
        return [unit for unit in super().without_failed(units) if unit.target not in untimed]

    def job(self, unit: PlannedUnit) -> Job:
        return Job(unit, self.request(unit))

    def by_target(self) -> dict[Target, list[Result]]:
        results = self.results(self.planned)
        return {target: results[i] for i, target in self.measured.items() if i in results}
