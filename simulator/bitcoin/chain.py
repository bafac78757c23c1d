"""Bitcoin's `mainnet` model, as the registry knows it."""

from collections.abc import Callable, Sequence

from pqcinblock.datasets import workloads
from pqcinblock.declarations import ChainDeclaration
from pqcinblock.keys import Values
from pqcinblock.records import Scheme
from pqcinblock.simulator.bitcoin import costs, details, metrics
from pqcinblock.simulator.bitcoin.model import BitcoinModel
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.chain import CapacityChain, Figures, Row
from pqcinblock.simulator.costs import Capacity
from pqcinblock.transactions import BitcoinTx, Block
from pqcinblock.workload import Workload


class Bitcoin(CapacityChain[BitcoinScenario, BitcoinTx]):
    model, name = "mainnet", "bitcoin"
    scenario_type = BitcoinScenario

    @classmethod
    def declaration(cls, values: Values) -> ChainDeclaration:
        return metrics.DECLARATION

    @classmethod
    def built_in_workload(cls, scenario: BitcoinScenario) -> Workload[BitcoinTx]:
        return workloads.bitcoin(scenario.workload.table)

    @classmethod
    def transactions_of(cls, block: Block[BitcoinTx]) -> Sequence[BitcoinTx]:
        return block.txs[1:]  # The coinbase is nobody's payment.

    def capacity(self, scheme: Scheme) -> Capacity:
        return costs.traffic_of(self.conditions, scheme).capacity

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        return BitcoinModel(self.conditions, scheme).replicate

    def details(self, scheme: Scheme) -> dict[str, Row]:
        rows = super().details(scheme)
        if scheme:
            rows[metrics.LIMITS_TABLE.name] = details.limits_row(self.conditions, scheme)
        return rows

    def replay(self, scheme: Scheme, block: Block[BitcoinTx]) -> Row:
        return details.replay_row(self.conditions, scheme, block)
