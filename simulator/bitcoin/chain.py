"""Bitcoin's `mainnet` model, as the registry knows it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from pqcinblock.chains.bitcoin import arithmetic, tables
from pqcinblock.chains.bitcoin.scenario import BitcoinScenario
from pqcinblock.chains.bitcoin.signing import covers
from pqcinblock.chains.bitcoin.traffic import traffic_of
from pqcinblock.chains.costs import Capacity
from pqcinblock.chains.figures import Figures, Row
from pqcinblock.chains.proofs import fallback_of, with_prover
from pqcinblock.chains.worst_blocks import WorstBlock, WorstBlocks
from pqcinblock.core.counts import BitcoinCounts, Block
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.core.workload import Workload
from pqcinblock.datasets import workloads
from pqcinblock.simulator.bitcoin import metrics
from pqcinblock.simulator.bitcoin.model import BitcoinModel
from pqcinblock.simulator.bitcoin.outlook import BitcoinOutlook
from pqcinblock.simulator.bitcoin.relay import RelayNetwork, relay_network, relay_of_worst
from pqcinblock.simulator.chain import CapacityChain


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
        return tables.payments_of(block)

    @classmethod
    def is_signed(cls, tx: BitcoinCounts) -> bool:
        return bool(tx.spends)

    def capacity(self, scheme: Scheme) -> Capacity:
        return traffic_of(with_prover(self.conditions, scheme), scheme).capacity

    def designs_cover(self, profile: SignatureProfile) -> bool:
        return covers(self.scenario, profile)

    def fallback_of(self, profile: SignatureProfile) -> str:
        return fallback_of(self.scenario, profile)

    def arithmetic(self, scheme: Scheme) -> Figures:
        return arithmetic.figures_of(with_prover(self.conditions, scheme), scheme)

    def cost_rows(self, scheme: Scheme, tx: BitcoinCounts) -> list[Row]:
        return [tables.cost_row(with_prover(self.conditions, scheme), scheme, tx)]

    @property
    def usual_fee_rate(self) -> float:
        return self.scenario.demand.fee_median_sat_vb

    def attacks(self, scheme: Scheme) -> WorstBlocks:
        return tables.attacks(with_prover(self.conditions, scheme), scheme)

    def full_block(self, scheme: Scheme) -> WorstBlock:
        return tables.full_block(with_prover(self.conditions, scheme), scheme)

    @cached_property
    def _network(self) -> RelayNetwork:
        return relay_network(self.scenario, self.conditions.stream("network", 0))

    def relay_of(self, block: Row) -> Row:
        return relay_of_worst(self.scenario, self._network, block)

    def outlook(self) -> BitcoinOutlook:
        return BitcoinOutlook(self.conditions)

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        return BitcoinModel(with_prover(self.conditions, scheme), scheme).replicate

    def own_tables(self, scheme: Scheme) -> dict[str, Row]:
        if scheme is None:
            return {}
        return {
            metrics.LIMITS_TABLE.name: tables.limits_row(
                with_prover(self.conditions, scheme), scheme
            )
        }

    def replay(self, scheme: Scheme, block: Block[BitcoinCounts]) -> Row:
        return tables.replay_row(with_prover(self.conditions, scheme), scheme, block)
