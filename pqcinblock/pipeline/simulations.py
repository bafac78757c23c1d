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
from pqcinblock.core.records import SignatureProfile
from pqcinblock.pipeline.question import Case
from pqcinblock.plugin import CLASSICAL
from pqcinblock.results.profiles import Profiles, stored_profile
from pqcinblock.results.units import SimulationUnit, digest, unit_name
from pqcinblock.simulator import registry
from pqcinblock.simulator.chain import Subject


@dataclass(frozen=True)
class Simulation:
    """The work behind one unit."""

    planned: PlannedUnit
    point: dict[str, Any]
    subjects: Sequence[Subject]
    replications: range
    has_details: bool
    has_classical: bool

    @property
    def detailed(self) -> Sequence[Subject]:
        return self.subjects if self.has_details and self.replications.start == 0 else ()

    @property
    def title(self) -> str:
        planned = self.planned
        return f"{planned.chain} {planned.scenario}, {_label(planned.variants)}"


def _label(variants: Sequence[str]) -> str:
    return variants[0] if len(variants) == 1 else "all variants"


def simulate(work: Simulation) -> SimulationUnit:
    chain = work.subjects[0].chain
    covered = [subject for subject in work.subjects if chain.covers(subject.scheme)]
    samples = chain.simulate([subject.scheme for subject in covered], work.replications)
    return SimulationUnit(
        chain=work.planned.chain,
        scenario=work.planned.scenario,
        point=work.point,
        replications=tuple(work.replications),
        samples={name: samples[name_of(scheme)] for name, _, scheme in covered},
        details={name: chain.details(scheme) for name, _, scheme in work.detailed},
        ranges={name: chain.metric_ranges(scheme) for name, _, scheme in work.detailed},
        blocks_per_replication=chain.blocks_per_replication,
        has_classical=work.has_classical,
    )


class Simulator:
    """The chains' models, with one study's times, workloads and seed."""

    def __init__(self, profiles: Profiles, workloads: Workloads, seed: int) -> None:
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
            subjects = chain.subjects(self._profiles.schemes)
            has_classical = any(subject.name == CLASSICAL for subject in subjects)
            for batch in chain.batches([s for s in subjects if s.name in (case.only or [s.name])]):
                variants = tuple(subject.name for subject in batch)
                schemes = [self._scheme_digest(s.scheme) or s.name for s in batch]
                for start in range(0, total if chain.covers(batch[0].scheme) else 1, step):
                    labels = [scenario.chain, scenario.name, _label(variants), str(start)]
                    content = [conditions, schemes, start]
                    planned = PlannedUnit(
                        name=unit_name("simulator", labels, content),
                        chain=scenario.chain,
                        scenario=scenario.name,
                        variants=variants,
                    )
                    replications = range(start, min(start + step, total))
                    yield Simulation(
                        planned,
                        dict(case.point),
                        batch,
                        replications,
                        case.has_details,
                        has_classical,
                    )
