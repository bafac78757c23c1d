"""Bitcoin's `mainnet` model, as the registry knows it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from pqcinblock.core.counts import BitcoinCounts, Block
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme
from pqcinblock.core.workload import Workload
from pqcinblock.datasets import workloads
from pqcinblock.simulator.bitcoin import arithmetic, costs, details, metrics, worst
from pqcinblock.simulator.bitcoin.model import BitcoinModel
from pqcinblock.simulator.bitcoin.relay import RelayNetwork, relay_network
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.chain import CapacityChain, Figures, Row
from pqcinblock.simulator.costs import Capacity
from pqcinblock.simulator.shared import proofs


class Bitcoin(CapacityChain[BitcoinScenario, BitcoinCounts]):
    model, name = "mainnet", "bitcoin"
    scenario_type = BitcoinScenario

    @classmethod
    def declaration(cls, values: Values) -> ChainDeclaration:
        return metrics.DECLARATION

    @classmethod
    def built_in_workload(cls, scenario: BitcoinScenario) -> Workload[BitcoinCounts]:
        return workloads.bitcoin(scenario.workload.table)

    @classmethod
    def transactions_of(cls, block: Block[BitcoinCounts]) -> Sequence[BitcoinCounts]:
        return block.txs[0 if block.is_loose else 1 :]  # The coinbase is nobody's payment.

    def capacity(self, scheme: Scheme) -> Capacity:
        capacity = costs.traffic_of(self.conditions, scheme).capacity
        return capacity._replace(fallback=proofs.fallback_of(self.conditions, scheme))

    def arithmetic(self, scheme: Scheme) -> Figures:
        return arithmetic.figures_of(self.conditions, scheme)

    def cost_rows(self, scheme: Scheme, tx: BitcoinCounts) -> list[Row]:
        return details.cost_rows(self.conditions, scheme, tx)

    @property
    def usual_fee_rate(self) -> float:
        return self.scenario.demand.fee_median_sat_vb

    def worst_blocks(self, scheme: Scheme) -> list[Row]:
        return list(worst.worst_blocks(self.conditions, scheme))

    @cached_property
    def _network(self) -> RelayNetwork:
        return relay_network(self.scenario, self.conditions.stream("network", 0))

    def relay_of(self, block: Row) -> Row:
        return worst.relay_of(self.conditions, self._network, block)

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        return BitcoinModel(self.conditions, scheme).replicate

    def details(self, scheme: Scheme) -> dict[str, Row]:
        rows = super().details(scheme)
        if scheme:
            rows[metrics.LIMITS_TABLE.name] = details.limits_row(self.conditions, scheme)
        return rows

    def replay(self, scheme: Scheme, block: Block[BitcoinCounts]) -> Row:
        return details.replay_row(self.conditions, scheme, block)
