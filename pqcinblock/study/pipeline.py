"""A study from beginning to end. A new run and a resumed one take the same path."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.errors import InputError
from pqcinblock.plugin import TODAY
from pqcinblock.records import Failure, Reporter, Results
from pqcinblock.results.folder import ResultsFolder, refuse_if_used
from pqcinblock.results.loading import FINISHED_UNIT, load_results
from pqcinblock.results.measurements import read_benchmark
from pqcinblock.results.profiles import IMPORTED_UNIT, Profiles, read_profiles, write_imported
from pqcinblock.results.simulator_tables import gather, simulator_tables
from pqcinblock.simulator import models
from pqcinblock.simulator.task import Setting
from pqcinblock.study import arithmetic, break_even, cases, resuming, scenarios
from pqcinblock.study.benchmark_stage import BenchmarkStage
from pqcinblock.study.executors import cluster
from pqcinblock.study.importing import import_profiles
from pqcinblock.study.plan import make_plan
from pqcinblock.study.publishing import publish
from pqcinblock.study.settings import Execution, Settings, split_options, validated
from pqcinblock.study.simulation_stage import cut_into_units, mainnet_schemes, simulate_pending
from pqcinblock.study.workloads import Workloads


def run_study(
    kind: str, options: Mapping[str, Any], reporter: Reporter, writes_files: bool = True
) -> tuple[Results, Path]:
    """`kind` is study, sweep, break-even, replay or migration."""
    given, execution = split_options(options)
    workloads = Workloads()
    with cluster(execution.scheduler) as client:
        if execution.resume:
            folder, settings, imported = _reopen(kind, given, execution)
        else:
            settings = validated(Settings, given)
            refuse_if_used(execution.output_dir)
            plan = make_plan(kind, settings, workloads, execution.timeout, reporter)
            folder, imported = (
                ResultsFolder.create(execution.output_dir, plan.manifest),
                plan.imported,
            )
        with folder:
            try:
                for failure in folder.manifest["failures"]:
                    reporter.notice(f"Not measured: {failure['reason']}")
                if not folder.has_unit(IMPORTED_UNIT):
                    write_imported(folder, imported or import_profiles(settings, lambda _: None))
                _Run(folder, settings, execution, workloads, reporter).complete(client)
                results = load_results(folder)
                if writes_files:
                    publish([results], folder, execution, reporter)
            except (KeyboardInterrupt, OSError, MemoryError) as error:
                error.add_note(f"Finished work is saved; continue with --resume {folder.path}")
                raise
    return results, folder.path


def _reopen(
    kind: str, given: Mapping[str, Any], execution: Execution
) -> tuple[ResultsFolder, Settings, None]:
    assert execution.resume is not None
    if execution.output_dir and execution.output_dir.resolve() != execution.resume.resolve():
        raise InputError("--resume continues in its own folder; drop --output-dir")
    folder = ResultsFolder.open(execution.resume)
    settings = resuming.stored_settings(folder, kind, given)
    folder.lock()
    return folder, settings, None


class _Run:
    def __init__(
        self,
        folder: ResultsFolder,
        settings: Settings,
        execution: Execution,
        workloads: Workloads,
        reporter: Reporter,
    ) -> None:
        self._folder, self._settings, self._execution = folder, settings, execution
        self._workloads, self._reporter = workloads, reporter
        stored = folder.manifest["scenarios"]
        self._scenarios = [scenarios.build(scenarios.flatten(scenario)) for scenario in stored]

    def complete(self, client: Any) -> None:
        folder, settings = self._folder, self._settings
        supervisor = Supervisor(self._execution.timeout, settings.liboqs, settings.jdk)
        benchmark = BenchmarkStage(folder, settings, supervisor)
        if self._execution.resume and benchmark.pending():
            resuming.require_same_bench(folder, supervisor)
        benchmark.run(self._reporter)
        profiles = read_profiles(folder, read_benchmark(folder))
        failures = self._answer(profiles, client) if profiles.schemes else []
        folder.write_unit(FINISHED_UNIT, {"failures": [asdict(failure) for failure in failures]})

    def _answer(self, profiles: Profiles, client: Any) -> list[Failure]:
        kind, asked = self._folder.manifest["kind"], self._settings
        if kind in ("study", "sweep"):
            grid = cases.parse_grid(asked.vary)
            return self._simulate(cases.grid_cases(self._scenarios, grid), profiles, client)
        baselines, schemes = profiles.baselines(), mainnet_schemes(profiles)
        settings = [
            Setting(s, self._workloads.of(s), baselines, asked.seed) for s in self._scenarios
        ]
        if kind == "break-even":
            return self._break_even(settings, profiles, client)
        if kind == "replay":
            self._store(
                "replay",
                arithmetic.replay_rows(settings, schemes, self._workloads.blocks(asked.blocks)),
            )
        else:
            self._store("migration", arithmetic.migration_rows(asked, settings))
            self._store("adoption", arithmetic.adoption_rows(settings, schemes))
        return []

    def _break_even(
        self, settings: Sequence[models.AnySetting], profiles: Profiles, client: Any
    ) -> list[Failure]:
        found = [
            break_even.search(setting, key, scheme)
            for scenario, key in break_even.searches(self._scenarios, self._settings.key)
            for setting in settings
            if setting.scenario is scenario
            for scheme in filter(None, mainnet_schemes(profiles))
        ]
        today = [cases.Case(scenario, only=TODAY) for scenario in self._scenarios]
        failures = self._simulate([*today, *(case for _, case in found if case)], profiles, client)
        tables = simulator_tables(gather(self._folder.units("simulator")), is_sweep=False)
        if found and tables:
            table = break_even.with_costs(
                pd.DataFrame([row for row, _ in found]), tables["simulator/summary"]
            )
            self._store("break-even", table.to_dict("records"))
        return failures

    def _simulate(
        self, chosen: Sequence[cases.Case], profiles: Profiles, client: Any
    ) -> list[Failure]:
        units = list(cut_into_units(chosen, profiles, self._workloads, self._settings.seed))
        return simulate_pending(self._folder, units, self._execution.jobs, client, self._reporter)

    def _store(self, name: str, rows: Sequence[Mapping[Any, Any]]) -> None:
        self._folder.write_unit(f"tables/{name}", {"name": name, "rows": rows})
