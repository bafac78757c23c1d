"""The interface between a chain's model and the rest of pqcinblock."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self

import numpy as np

from pqcinblock.chains.conditions import Conditions, ScenarioType, Tx
from pqcinblock.chains.costs import Capacity
from pqcinblock.chains.figures import Figures, Row
from pqcinblock.chains.ranges import Range, ranges_of
from pqcinblock.chains.scenario import Scenario
from pqcinblock.chains.schemes import OWN_FIGURES
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import AGAINST_TODAY, CAPACITY, CAPACITY_TABLE, ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.names import name_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.core.workload import Workload

Samples = dict[str, dict[str, list[float]]]
"""Variant -> metric -> one value for each replication."""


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

    @property
    def blocks_per_replication(self) -> float:
        """The trials behind a counted rate."""
        return float(getattr(self.scenario, "blocks", 0))

    @abstractmethod
    def batches(self, schemes: Sequence[Scheme]) -> list[Sequence[Scheme]]:
        """The schemes that it can simulate, grouped as `simulate` should get them."""

    @abstractmethod
    def simulate(self, schemes: Sequence[Scheme], replications: range) -> Samples: ...

    def details(self, scheme: Scheme) -> dict[str, Row]:
        """Table -> the scheme's row, for figures that need no simulation."""
        return {}

    def metric_ranges(self, scheme: Scheme) -> dict[str, Range]:
        """Of the arithmetic metrics, and of their ratios to today's."""
        return {}


class CapacityChain(Chain[ScenarioType, Tx]):
    """A chain on which signatures take room in a block. It has the variant `today`."""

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
    def worst_blocks(self, scheme: Scheme) -> list[Row]:
        """The valid blocks with the most checks and with the most bytes."""

    def relay_of(self, block: Row) -> Row:
        """What the network model does with one of those, if there is one."""
        return {}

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
        own, today = self.arithmetic(scheme), self.arithmetic(None)
        return own | {n + AGAINST_TODAY: own[n] / today[n] for n in own if scheme and today.get(n)}

    def metric_ranges(self, scheme: Scheme) -> dict[str, Range]:
        ranges = self.ranges(scheme, type(self).with_ratios)
        for metric in self.declaration(self.scenario.all_values()).metrics:
            ends = self.scenario.ends_of(metric.spans_key)
            if ends and metric.name in ranges:
                chains = (
                    self.under(self.scenario.changed({metric.spans_key: end})) for end in ends
                )
                values = [chain.arithmetic(scheme)[metric.name] for chain in (self, *chains)]
                ranges[metric.name] = ranges[metric.name + AGAINST_TODAY] = min(values), max(values)
        return ranges

    def present_value(self, key: str, scheme: SignatureProfile) -> Any:
        """A key of `scheme` that is 0 stands for the scheme's own figure."""
        value = self.scenario.values()[key]
        return OWN_FIGURES[key](scheme) if key in OWN_FIGURES and not value else value

    @abstractmethod
    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        """Does the work that replications share, and returns the function that runs one."""

    def details(self, scheme: Scheme) -> dict[str, Row]:
        capacity = self.capacity(scheme)
        row = {
            CAPACITY: capacity.tx_per_s,
            "limit": capacity.limit,
            "fits": not capacity.lost_share,
        }
        return {CAPACITY_TABLE: row | {"fallback": capacity.fallback}}

    def replay(self, scheme: Scheme, block: Block[Tx]) -> Row:
        """A real block under the scheme. A chain that reads blocks overrides this."""
        raise NotImplementedError(f"{self.scenario.chain} reads no blocks")

    def batches(self, schemes: Sequence[Scheme]) -> list[Sequence[Scheme]]:
        return [[scheme] for scheme in schemes if scheme is None or scheme.has_sizes]

    def simulate(self, schemes: Sequence[Scheme], replications: range) -> Samples:
        return {
            name_of(scheme): by_metric(list(map(self.replicator(scheme), replications)))
            for scheme in schemes
        }


def by_metric(replications: Sequence[Figures]) -> dict[str, list[float]]:
    """A replication that made no block lacks some metrics; they are NaN."""
    names = dict.fromkeys(name for figures in replications for name in figures)
    return {name: [float(figures.get(name, np.nan)) for figures in replications] for name in names}
