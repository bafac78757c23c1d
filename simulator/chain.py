"""The interface between a chain's model and the rest of pqcinblock."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self

import numpy as np

from pqcinblock.chains.conditions import Conditions, ScenarioType, Tx
from pqcinblock.chains.costs import Capacity
from pqcinblock.chains.elasticity import LEAST_MEASURED_SHARE
from pqcinblock.chains.figures import Figures, Row
from pqcinblock.chains.ranges import Range, ranges_of
from pqcinblock.chains.scenario import Scenario
from pqcinblock.chains.schemes import OWN_FIGURES, is_allowed, profiles_of
from pqcinblock.chains.worst_blocks import WorstBlock, WorstBlocks, worst_rows
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import AGAINST_TODAY, CAPACITY, CAPACITY_TABLE, ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.names import name_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.core.workload import Workload
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import CLASSICAL, TODAY
from pqcinblock.simulator.shared.outlook import Outlook

TODAYS_SIGNATURES = "today's signatures"
Samples = dict[str, dict[str, list[float]]]
"""Variant -> metric -> one value for each replication."""


class Subject(NamedTuple):
    """One variant of a table, with the chain whose rules it is under."""

    name: str
    chain: Any
    scheme: Scheme


class Chain(ABC, Generic[ScenarioType, Tx]):
    """One model of a chain, under given conditions. `registry.py` lists the subclasses."""

    model: ClassVar[str]
    name: ClassVar[str | None]
    """None if each scenario names its own chain."""
    scenario_type: ClassVar[type[Scenario]]
    replications_per_unit: ClassVar[int] = 10
    """Fixed, so that the number of jobs changes no result."""

    def __init__(self, conditions: Conditions[ScenarioType, Tx]) -> None:
        self.conditions, self.scenario = conditions, conditions.scenario

    def under(self, scenario: ScenarioType) -> Self:
        """The same workload, baselines and seed under other values."""
        return type(self)(replace(self.conditions, scenario=scenario))

    @classmethod
    @abstractmethod
    def declaration(cls, values: Values) -> ChainDeclaration:
        """`values` are a scenario's, which may have been stored by an earlier release."""

    @classmethod
    def built_in_workload(cls, scenario: ScenarioType) -> Workload[Tx]:
        return Workload.of(())

    @classmethod
    def transactions_of(cls, block: Block[Tx]) -> Sequence[Tx]:
        """What a block of this chain adds to a workload."""
        return ()

    @classmethod
    def is_signed(cls, tx: Tx) -> bool:
        return True

    @property
    def blocks_per_replication(self) -> float:
        """The trials behind a counted rate."""
        return float(getattr(self.scenario, "blocks", 0))

    def subjects(self, schemes: Sequence[SignatureProfile]) -> list[Subject]:
        """The variants that it has for a run of these schemes."""
        return [Subject(scheme.name, self, scheme) for scheme in schemes]

    def covers(self, scheme: Scheme) -> bool:
        """If not, its rules do not allow the scheme, and no figure may be asked for."""
        return True

    def batches(self, subjects: Sequence[Subject]) -> list[Sequence[Subject]]:
        """Grouped as `simulate` should get them. Those of one batch have one chain."""
        return [[subject] for subject in subjects]

    @abstractmethod
    def simulate(self, schemes: Sequence[Scheme], replications: range) -> Samples: ...

    def details(self, scheme: Scheme) -> dict[str, Row]:
        """Table -> the scheme's row, for figures that need no simulation."""
        return {}

    def metric_ranges(self, scheme: Scheme) -> dict[str, Range]:
        """Of the arithmetic metrics, and of their ratios to today's."""
        return {}


class CapacityChain(Chain[ScenarioType, Tx]):
    """A chain on which signatures take room in a block. It has the variant `today`.

    The scheme None is today's signatures under this chain's own rules, whatever those are.
    """

    @cached_property
    def today(self) -> Self:
        """The chain as it is, in the same conditions. Every ratio to today is to this one."""
        scenario = self.scenario.under_todays_rules
        return self if scenario is self.scenario else self.under(scenario)

    def subjects(self, schemes: Sequence[SignatureProfile]) -> list[Subject]:
        classical = [] if self.today is self else [Subject(CLASSICAL, self, None)]
        sized = super().subjects([scheme for scheme in schemes if scheme.has_sizes])
        return [Subject(TODAY, self.today, None), *classical, *sized]

    def covers(self, scheme: Scheme) -> bool:
        return all(
            self._is_in_use(profile)
            or (is_allowed(self.conditions, profile) and self.designs_cover(profile))
            for profile in profiles_of(self.conditions, scheme)
        )

    def _is_in_use(self, profile: SignatureProfile) -> bool:
        in_use = self.conditions.baselines
        return any(catalogue.is_same_signature(profile.variant, name) for name in in_use)

    def designs_cover(self, profile: SignatureProfile) -> bool:
        return True

    def fallback(self, scheme: Scheme) -> str:
        """What is assumed where no source gives the scheme a figure. Of a mix, the first."""
        return next(filter(None, map(self.fallback_of, profiles_of(self.conditions, scheme))), "")

    def fallback_of(self, profile: SignatureProfile) -> str:
        return ""

    @abstractmethod
    def capacity(self, scheme: Scheme) -> Capacity: ...

    @abstractmethod
    def arithmetic(self, scheme: Scheme) -> Figures:
        """The metrics that need no simulation."""

    @abstractmethod
    def cost_rows(self, scheme: Scheme, tx: Tx) -> list[Row]:
        """One transaction. `cost` is what is set against today's; `charged_units` pay the fee."""

    @property
    def usual_fee_rate(self) -> float | None:
        return None

    @abstractmethod
    def attacks(self, scheme: Scheme) -> WorstBlocks:
        """The worst that an attacker can pack with this one kind of signature."""

    @abstractmethod
    def full_block(self, scheme: Scheme) -> WorstBlock:
        """An ordinary block, filled to its limit."""

    def worst_blocks(self, scheme: Scheme) -> list[Row]:
        """The slowest valid block and the largest. What is valid today stays valid."""
        own = {each.name: self.attacks(each) for each in profiles_of(self.conditions, scheme)}
        todays = {TODAYS_SIGNATURES: self.attacks(None)}
        return worst_rows(own or todays, todays, [self.full_block(scheme), self.full_block(None)])

    def relay_of(self, block: Row) -> Row:
        """What the network model does with one of those, if there is one."""
        return {}

    def outlook(self) -> Outlook:
        """A chain that declares controls for the report overrides this."""
        raise NotImplementedError(f"{self.scenario.chain} has no controls")

    def ranges(
        self,
        scheme: Scheme,
        figures: Callable[[Self, Scheme], Mapping[str, float]],
        uses_workload: bool = True,
    ) -> dict[str, Range]:
        def under(conditions: Conditions[Any, Any], other: Scheme) -> Mapping[str, float]:
            return figures(type(self)(conditions), other)

        return ranges_of(self.conditions, scheme, under, uses_workload)

    def with_ratios(self, scheme: Scheme) -> Figures:
        own, today = self.arithmetic(scheme), self.today.arithmetic(None)
        return own | {n + AGAINST_TODAY: own[n] / today[n] for n in own if today.get(n)}

    def metric_ranges(self, scheme: Scheme) -> dict[str, Range]:
        """A fee has no upper end where capacity falls further than it has ever been seen to."""
        if not self.covers(scheme):
            return {}
        ranges = self.ranges(scheme, type(self).with_ratios)
        today_tx_per_s = self.today.capacity(None).tx_per_s
        is_unmeasured = self.capacity(scheme).tx_per_s < LEAST_MEASURED_SHARE * today_tx_per_s
        for metric in self.declaration(self.scenario.all_values()).metrics:
            ends = self.scenario.ends_of(metric.spans_key)
            if ends and metric.name in ranges:
                chains = (self.under(self.scenario.changed({metric.spans_key: e})) for e in ends)
                spanned = [chain.with_ratios(scheme) for chain in (self, *chains)]
                for name in ranges.keys() & {metric.name, metric.name + AGAINST_TODAY}:
                    values = [figures[name] for figures in spanned if name in figures]
                    low, high = min(values), max(values)
                    ranges[name] = low, math.inf if low < high and is_unmeasured else high
        return ranges

    def present_value(self, key: str, scheme: SignatureProfile) -> Any:
        """A key of `scheme` that is 0 stands for the scheme's own figure."""
        value = self.scenario.values()[key]
        return OWN_FIGURES[key](scheme) if key in OWN_FIGURES and not value else value

    @abstractmethod
    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        """Does the work that replications share, and returns the function that runs one."""

    def details(self, scheme: Scheme) -> dict[str, Row]:
        if not self.covers(scheme):
            empty = dict.fromkeys((CAPACITY, "limit", "fits", "fallback"))
            return {CAPACITY_TABLE: empty | {"covered": False}}
        capacity = self.capacity(scheme)
        row = {
            CAPACITY: capacity.tx_per_s,
            "limit": capacity.limit,
            "fits": not capacity.lost_share,
            "fallback": self.fallback(scheme),
            "covered": True,
        }
        return {CAPACITY_TABLE: row} | self.own_tables(scheme)

    @abstractmethod
    def own_tables(self, scheme: Scheme) -> dict[str, Row]:
        """Table -> the scheme's row, in the tables that only this chain has."""

    def replay(self, scheme: Scheme, block: Block[Tx]) -> Row:
        """A real block under the scheme. A chain that reads blocks overrides this."""
        raise NotImplementedError(f"{self.scenario.chain} reads no blocks")

    def simulate(self, schemes: Sequence[Scheme], replications: range) -> Samples:
        return {
            name_of(scheme): by_metric(list(map(self.replicator(scheme), replications)))
            for scheme in schemes
        }


def by_metric(replications: Sequence[Figures]) -> dict[str, list[float]]:
    """A replication that made no block lacks some metrics; they are NaN."""
    names = dict.fromkeys(name for figures in replications for name in figures)
    return {name: [float(figures.get(name, np.nan)) for figures in replications] for name in names}
