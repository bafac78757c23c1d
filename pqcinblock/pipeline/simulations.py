"""Gives the chains' models a run's times and workloads, and cuts their simulation into units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.scenario import Scenario
from pqcinblock.chains.schemes import is_named
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import PlannedUnit
from pqcinblock.core.names import name_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.pipeline.question import Case
from pqcinblock.results.profiles import Profiles, stored_profile
from pqcinblock.results.units import SimulationUnit, digest, unit_name
from pqcinblock.simulator import registry
from pqcinblock.simulator.chain import Chain


@dataclass(frozen=True)
class Simulation:
    """The work behind one unit."""

    planned: PlannedUnit
    chain: Chain[Any, Any]
    point: dict[str, Any]
    schemes: Sequence[Scheme]
    replications: range
    has_details: bool

    @property
    def detailed(self) -> Sequence[Scheme]:
        return self.schemes if self.has_details and self.replications.start == 0 else ()

    @property
    def title(self) -> str:
        planned = self.planned
        return f"{planned.chain} {planned.scenario}, {_label(planned.variants)}"


def _label(variants: Sequence[str]) -> str:
    return variants[0] if len(variants) == 1 else "all variants"


def simulate(work: Simulation) -> SimulationUnit:
    return SimulationUnit(
        chain=work.planned.chain,
        scenario=work.planned.scenario,
        point=work.point,
        replications=tuple(work.replications),
        samples=work.chain.simulate(work.schemes, work.replications),
        details={name_of(scheme): work.chain.details(scheme) for scheme in work.detailed},
        ranges={name_of(scheme): work.chain.metric_ranges(scheme) for scheme in work.detailed},
        blocks_per_replication=work.chain.blocks_per_replication,
    )


class Simulator:
    """The chains' models, with one study's times, workloads and seed."""

    def __init__(self, profiles: Profiles, workloads: Workloads, seed: int) -> None:
        self._schemes: list[Scheme] = [None, *profiles.schemes]
        self._profiles, self._workloads, self._seed = profiles, workloads, seed
        self._scheme_digest = cache(lambda s: s and digest(stored_profile(s).model_dump()))

    def _named(self, name: str) -> SignatureProfile:
        found = (scheme for scheme in self._profiles.schemes if is_named(name, scheme))
        if (profile := next(found, None)) is None or not profile.has_sizes:
            raise InputError(f"a scenario names {name}, whose times or sizes this run lacks")
        return profile

    def chain_of(self, scenario: Scenario) -> Any:
        baselines = self._profiles.baselines(registry.declaration_of(scenario).baselines)
        names = (name for names in scenario.named_schemes.values() for name in names)
        others = {name: self._named(name) for name in names}
        conditions = Conditions(
            scenario, self._workloads.of(scenario), baselines, self._seed, others
        )
        return registry.type_of(scenario)(conditions)

    def _digest(self, conditions: Conditions[Any, Any]) -> str:
        baselines = list(
            map(self._scheme_digest, [*conditions.baselines.values(), *conditions.others.values()])
        )
        values = conditions.scenario.all_values()
        return digest([values, conditions.workload.digest, baselines, conditions.seed])

    def cut_into_units(self, cases: Sequence[Case]) -> Iterator[Simulation]:
        for case in cases:
            scenario, chain = case.scenario, self.chain_of(case.scenario)
            conditions = [self._digest(chain.conditions), case.point]
            step, total = chain.replications_per_unit, scenario.replications
            wanted = [s for s in self._schemes if case.only in (None, name_of(s))]
            for batch in chain.batches(wanted):
                variants = tuple(map(name_of, batch))
                for start in range(0, total, step):
                    labels = [scenario.chain, scenario.name, _label(variants), str(start)]
                    content = [conditions, list(map(self._scheme_digest, batch)), start]
                    planned = PlannedUnit(
                        name=unit_name("simulator", labels, content),
                        chain=scenario.chain,
                        scenario=scenario.name,
                        variants=variants,
                    )
                    replications = range(start, min(start + step, total))
                    yield Simulation(
                        planned, chain, dict(case.point), batch, replications, case.has_details
                    )
