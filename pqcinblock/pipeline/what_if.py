"""Works out the figures behind the report's controls, so that the page only looks them up."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pqcinblock
from pqcinblock.chains.proofs import with_prover
from pqcinblock.config import scenarios
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.declarations import CAPACITY
from pqcinblock.core.errors import BadValueError, InputError
from pqcinblock.core.records import Reporter, SignatureProfile
from pqcinblock.core.results import Results
from pqcinblock.pipeline.executors import map_all
from pqcinblock.pipeline.question import AnyChain
from pqcinblock.pipeline.simulations import Simulator
from pqcinblock.results.profiles import Profiles
from pqcinblock.simulator.shared.outlook import Outlook
from pqcinblock.visualizer.report.what_if import Point, WhatIf, choices_of
from pqcinblock.visualizer.scenario_result import ScenarioResult, scenario_results

SCHEMES_AT_A_TIME = 5
Choices = Mapping[str, Sequence[Any]]
Points = dict[str, list[Point | None]]
"""By variant. None stands where the scenario does not allow a combination."""


def settings_of(chain: AnyChain, choices: Choices) -> Iterator[AnyChain | None]:
    """The chain under each combination of the choices that its scenario allows."""
    for values in itertools.product(*choices.values()):
        try:
            yield chain.under(chain.scenario.changed(dict(zip(choices, values, strict=True))))
        except BadValueError:
            yield None


def _point(chain: AnyChain | None, scheme: SignatureProfile, outlook: Outlook) -> Point | None:
    if chain is None:
        return None
    if not chain.covers(scheme):
        return Point({})
    figures = chain.arithmetic(scheme)
    if not figures[CAPACITY]:
        return Point(figures)
    load = outlook.load_of(with_prover(chain.conditions, scheme), scheme)
    return Point(figures, chain.fallback(scheme), outlook.failures(load, figures))


def _points(work: tuple[AnyChain, Choices, Sequence[SignatureProfile]]) -> Points:
    chain, choices, schemes = work
    settings, outlook = list(settings_of(chain, choices)), chain.outlook()
    return {s.name: [_point(other, s, outlook) for other in settings] for s in schemes}


def _with_the_studys_verdict(
    part: ScenarioResult, choices: Choices, variant: str, points: list[Point | None]
) -> list[Point | None]:
    """The study decides its own setting. If the outlook had that wrong, it decides no other."""
    own_values = tuple(part.scenario.values[key] for key in choices)
    own = list(itertools.product(*choices.values())).index(own_values)
    if not (point := points[own]) or variant not in part.variants:
        return points
    failures = tuple(metric.name for metric in part.failures(variant))
    if point.failures is not None and bool(point.failures) != bool(failures):
        points = [each and each._replace(failures=None) for each in points]
    return [*points[:own], point._replace(failures=failures), *points[own + 1 :]]


def _work(part: ScenarioResult, simulator: Simulator) -> Iterator[Any]:
    """Schemes of one size go together, since they share their cached costs."""
    chain = simulator.chain_of(scenarios.build(part.scenario.values))
    schemes = [scheme for scheme in part.results.schemes if scheme.has_sizes]
    schemes.sort(key=lambda scheme: scheme.whole_sizes)
    for start in range(0, len(schemes), SCHEMES_AT_A_TIME):
        yield chain, choices_of(part), schemes[start : start + SCHEMES_AT_A_TIME]


def _what_if(part: ScenarioResult, found: Sequence[Points]) -> WhatIf:
    choices, points = choices_of(part), {v: own for each in found for v, own in each.items()}
    order = dict.fromkeys([*part.ranks(part.post_quantum), *part.variants, *points])
    checked = partial(_with_the_studys_verdict, part, choices)
    return WhatIf(part, choices, {v: checked(v, points[v]) for v in order if v in points})


def what_ifs(results: Results, jobs: int | None, reporter: Reporter) -> list[WhatIf]:
    """For each chain's first scenario. Another release's models could disagree with the tables."""
    manifest = results.manifest
    if (manifest.kind, manifest.pqcinblock) != ("study", pqcinblock.__version__):
        return []
    simulator = Simulator(Profiles(results.schemes, results.baselines), Workloads(), 0)
    firsts: dict[str, ScenarioResult] = {}
    for part in scenario_results(results):
        if part.declaration.controls and results.schemes:
            firsts.setdefault(part.chain, part)
    try:
        work = [(part, piece) for part in firsts.values() for piece in _work(part, simulator)]
    except InputError:  # The user's blocks are no longer where they were.
        return []

    def progress(done: int, total: int) -> None:
        reporter.progress("Trying other rules for the report", done, total, "")

    found = map_all(_points, [piece for _, piece in work], jobs, progress)
    by_part = itertools.groupby(zip(work, found, strict=True), lambda pair: pair[0][0])
    return [_what_if(part, [points for _, points in pairs]) for part, pairs in by_part]
