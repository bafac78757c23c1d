"""Cuts the simulation into units, and runs those that the folder does not have yet."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from pqcinblock.records import Failure, Reporter
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.profiles import Profiles
from pqcinblock.simulator import models
from pqcinblock.simulator.task import Setting
from pqcinblock.study.cases import Case
from pqcinblock.study.executors import run_all
from pqcinblock.study.workloads import Workloads

# Fixed, so that the number of jobs changes nothing. All variants share a `paper` unit's chains.
REPLICATIONS_PER_UNIT = {"paper": 250, "mainnet": 10}


@dataclass(frozen=True)
class Unit:
    case_number: int
    case: Case
    setting: models.AnySetting
    schemes: Sequence[models.Scheme]
    replications: range

    @property
    def title(self) -> str:
        scenario = self.case.scenario
        name = models.name_of(self.schemes[0]) if len(self.schemes) == 1 else "all variants"
        return f"{scenario.chain} {scenario.name}, {name}"


def run_unit(unit: Unit) -> dict[str, Any]:
    scenario = unit.case.scenario
    has_details = scenario.model == "mainnet" and unit.replications.start == 0
    return {
        "case": unit.case_number,
        "chain": scenario.chain,
        "scenario": scenario.name,
        "point": dict(unit.case.point),
        "samples": models.simulate(unit.setting, unit.schemes, unit.replications),
        "details": {
            models.name_of(s): models.details(unit.setting, s) for s in unit.schemes if has_details
        },
    }


def mainnet_schemes(profiles: Profiles) -> list[models.Scheme]:
    return [None, *(scheme for scheme in profiles.schemes if scheme.has_sizes)]


def cut_into_units(
    cases: Sequence[Case], profiles: Profiles, workloads: Workloads, seed: int
) -> Iterator[Unit]:
    baselines = profiles.baselines()
    for number, case in enumerate(cases):
        scenario = case.scenario
        setting = Setting(scenario, workloads.of(scenario), baselines, seed)
        groups: list[Sequence[models.Scheme]] = [profiles.schemes]
        if scenario.model == "mainnet":
            groups = [
                [s] for s in mainnet_schemes(profiles) if case.only in (None, models.name_of(s))
            ]
        step, total = REPLICATIONS_PER_UNIT[scenario.model], scenario.replications
        for group in groups:
            for start in range(0, total, step):
                yield Unit(number, case, setting, group, range(start, min(start + step, total)))


def simulate_pending(
    folder: ResultsFolder, units: Sequence[Unit], jobs: int | None, client: Any, reporter: Reporter
) -> list[Failure]:
    named = {f"simulator/{index:08}": unit for index, unit in enumerate(units)}
    names = [name for name in named if not folder.has_unit(name)]
    failures = []
    if names:
        reporter.progress("Simulating", 0, len(names), "")
    with closing(run_all(run_unit, [named[name] for name in names], jobs, client)) as finished:
        for done, (index, result) in enumerate(finished, 1):
            title = named[names[index]].title
            if isinstance(result, BaseException):
                failures.append(
                    Failure("simulator", "", title, f"{type(result).__name__}: {result}")
                )
            else:
                folder.write_unit(names[index], result)
            reporter.progress("Simulating", done, len(names), title)
    return failures
