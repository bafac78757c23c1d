"""Ethereum's `mainnet` model, as the registry knows it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from pqcinblock.core.counts import Block, EthereumCounts
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme
from pqcinblock.core.workload import Workload
from pqcinblock.datasets import workloads
from pqcinblock.simulator.chain import CapacityChain, Figures, Row
from pqcinblock.simulator.costs import Capacity
from pqcinblock.simulator.ethereum import arithmetic, costs, details, metrics, prices, worst
from pqcinblock.simulator.ethereum.model import EthereumModel
from pqcinblock.simulator.ethereum.nodes import Nodes
from pqcinblock.simulator.ethereum.scenario import EthereumScenario


class Ethereum(CapacityChain[EthereumScenario, EthereumCounts]):
    model, name = "mainnet", "ethereum"
    scenario_type = EthereumScenario

    @classmethod
    def declaration(cls, values: Values) -> ChainDeclaration:
        return metrics.DECLARATION

    @classmethod
    def built_in_workload(cls, scenario: EthereumScenario) -> Workload[EthereumCounts]:
        return workloads.ethereum(scenario.workload.table)

    @classmethod
    def transactions_of(cls, block: Block[EthereumCounts]) -> Sequence[EthereumCounts]:
        return block.txs

    def capacity(self, scheme: Scheme) -> Capacity:
        capacity = costs.traffic_of(self.conditions, scheme).capacity
        return capacity._replace(fallback=prices.fallback_of(self.conditions, scheme))

    def arithmetic(self, scheme: Scheme) -> Figures:
        return arithmetic.figures_of(self.conditions, scheme)

    def cost_rows(self, scheme: Scheme, tx: EthereumCounts) -> list[Row]:
        return details.cost_rows(self.conditions, scheme, tx)

    @property
    def usual_fee_rate(self) -> float:
        return self.scenario.demand.base_fee_wei / 1e9

    def worst_blocks(self, scheme: Scheme) -> list[Row]:
        return list(worst.worst_blocks(self.conditions, scheme))

    @cached_property
    def _nodes(self) -> Nodes:
        return Nodes(self.conditions, 0)

    def relay_of(self, block: Row) -> Row:
        return worst.relay_of(self.conditions, self._nodes, block)

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        return EthereumModel(self.conditions, scheme).replicate

    def details(self, scheme: Scheme) -> dict[str, Row]:
        rows = super().details(scheme)
        if scheme and not prices.changes_nothing(scheme):
            rows[metrics.PRICES_TABLE.name] = details.prices_row(self.conditions, scheme)
        return rows | {metrics.VOTES_TABLE.name: details.votes_row(self.conditions, scheme)}

    def replay(self, scheme: Scheme, block: Block[EthereumCounts]) -> Row:
        return details.replay_row(self.conditions, scheme, block)
