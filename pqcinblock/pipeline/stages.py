"""Imports, measures, answers and simulates. Each stage skips the units that exist."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.chains.scenario import Scenario
from pqcinblock.config import scenarios
from pqcinblock.config.request import Request
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.manifest import PlannedUnits
from pqcinblock.core.records import Failure, Reporter
from pqcinblock.pipeline import idle, resuming
from pqcinblock.pipeline.benchmark_stage import BenchmarkStage
from pqcinblock.pipeline.executors import run_all
from pqcinblock.pipeline.importing import import_profiles
from pqcinblock.pipeline.simulation_stage import Simulator, simulate_pending
from pqcinblock.questions.question import Answer, Inquiry, Question, Rows
from pqcinblock.results import units
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import read_benchmark
from pqcinblock.results.profiles import Profiles, read_profiles, write_imported


class Stages:
    def __init__(
        self,
        folder: ResultsFolder,
        request: Request[Question],
        workloads: Workloads,
        reporter: Reporter,
    ) -> None:
        self._folder, self._request = folder, request
        self._workloads, self._reporter = workloads, reporter

    def complete(self, imported: Profiles | None, client: Any) -> None:
        folder = self._folder
        for failure in folder.manifest.failures:
            self._reporter.notice(f"Not measured: {failure.reason}")
        if not folder.has_unit(units.IMPORTED):
            settings = self._request.settings
            small_set = self._request.command.has_small_set(settings)
            imported = imported or import_profiles(settings, lambda _: None, small_set).profiles
            write_imported(folder, imported)
        self._measure()
        failures = self._answer(read_profiles(folder, read_benchmark(folder)), client)
        folder.write_unit(units.FINISHED, units.FinishedUnit(failures=failures))

    def _measure(self) -> None:
        folder, settings, execution = self._folder, self._request.settings, self._request.execution
        supervisor = Supervisor(execution.timeout, settings.liboqs, settings.jdk)
        benchmark = BenchmarkStage(folder, settings, supervisor)
        if execution.resume and benchmark.pending():
            resuming.require_same_bench(folder, supervisor)
            # New samples change the times that the simulations so far were given.
            folder.unit_path(units.FINISHED).unlink(missing_ok=True)
            folder.plan(PlannedUnits(benchmark=folder.manifest.units.benchmark))
        benchmark.run(self._reporter)

    def _map(self, function: Callable[[Any], Any], work: Sequence[Any]) -> list[Any]:
        results = {}
        with contextlib.closing(run_all(function, work, self._request.execution.jobs)) as finished:
            for index, result in finished:
                if isinstance(result, BaseException):
                    raise result
                results[index] = result
                self._reporter.progress("Working out", len(results), len(work), "")
        return [results[index] for index in range(len(work))]

    def _notes_on(self, answer: Answer, inquiry: Inquiry) -> Rows:
        def answer_with(others: Sequence[Scenario]) -> Answer:
            return self._request.command.answer(replace(inquiry, scenarios=others))

        changes = self._folder.manifest.overrides
        idle_keys = idle.keys_without_effect(changes, inquiry.scenarios, answer, answer_with)
        return [{"note": note} for note in (*answer.notes, *idle_keys)]

    def _answer(self, profiles: Profiles, client: Any) -> list[Failure]:
        folder, question = self._folder, self._request.command
        simulator = Simulator(profiles, self._workloads, self._request.settings.seed)
        inquiry = Inquiry(
            scenarios=[scenarios.build(stored.values) for stored in folder.manifest.scenarios],
            schemes=[None, *(scheme for scheme in profiles.schemes if scheme.has_sizes)],
            chain_of=simulator.chain_of,
            blocks=self._workloads.blocks(question.block_files),
            is_quick=self._request.settings.quick,
            map=self._map,
        )
        answer = question.answer(inquiry) if profiles.schemes else Answer()
        if profiles.schemes and (notes := self._notes_on(answer, inquiry)):
            answer = replace(answer, tables={**answer.tables, "notes": notes})
        simulations = list(simulator.cut_into_units(answer.cases))
        tables = {
            table: units.unit_name("tables", [table], rows) for table, rows in answer.tables.items()
        }
        folder.plan(
            PlannedUnits(
                benchmark=folder.manifest.units.benchmark,
                simulator=tuple(work.planned for work in simulations),
                tables=tables,
            )
        )
        for table, rows in answer.tables.items():
            folder.write_unit(tables[table], units.TableUnit(rows=rows))
        jobs = self._request.execution.jobs
        return simulate_pending(folder, simulations, jobs, client, self._reporter)
