"""Works out the figures behind the report's controls, so that the page only looks them up."""

import itertools
from typing import Any

import pqcinblock
from pqcinblock.config import scenarios
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.errors import InputError
from pqcinblock.core.records import SignatureProfile
from pqcinblock.core.results import Results
from pqcinblock.pipeline.executors import map_all
from pqcinblock.pipeline.simulations import Simulator
from pqcinblock.results.profiles import Profiles
from pqcinblock.simulator.chain import CapacityChain
from pqcinblock.visualizer.report.what_if import Point, WhatIf, choices_of
from pqcinblock.visualizer.scenario_result import ScenarioResult, scenario_results

Work = tuple[CapacityChain[Any, Any], SignatureProfile, dict[str, list[Any]]]


def _points(work: Work) -> list[Point | None]:
    """None where the scenario does not allow a combination."""
    chain, scheme, choices = work
    points: list[Point | None] = []
    for values in itertools.product(*choices.values()):
        try:
            other = chain.under(chain.scenario.changed(dict(zip(choices, values, strict=True))))
        except InputError:
            points.append(None)
            continue
        if other.covers(scheme):
            points.append(Point(other.arithmetic(scheme), other.fallback(scheme)))
        else:
            points.append(Point({}, ""))
    return points


def _what_if(part: ScenarioResult, simulator: Simulator, jobs: int | None) -> WhatIf:
    chain, choices = simulator.chain_of(scenarios.build(part.scenario.values)), choices_of(part)
    by_name = {scheme.name: scheme for scheme in part.results.schemes}
    work = [(chain, by_name[variant], choices) for variant in part.leading]
    points = map_all(_points, work, jobs)
    return WhatIf(part, choices, dict(zip(part.leading, points, strict=True)))


def what_ifs(results: Results, jobs: int | None) -> list[WhatIf]:
    """For each chain's first scenario. Another release's models could disagree with the tables."""
    manifest = results.manifest
    if (manifest.kind, manifest.pqcinblock) != ("study", pqcinblock.__version__):
        return []
    simulator = Simulator(Profiles(results.schemes, results.baselines), Workloads(), 0)
    parts = [p for p in scenario_results(results) if p.declaration.controls and p.leading]
    firsts = {part.chain: part for part in reversed(parts)}
    try:
        return [_what_if(part, simulator, jobs) for part in parts if part is firsts[part.chain]]
    except InputError:  # The user's blocks are no longer where they were.
        return []
