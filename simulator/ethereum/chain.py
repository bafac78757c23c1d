"""Ethereum's `mainnet` model, as the registry knows it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from pqcinblock.chains.costs import Capacity
from pqcinblock.chains.ethereum import arithmetic, tables
from pqcinblock.chains.ethereum.scenario import EthereumScenario
from pqcinblock.chains.ethereum.signing import TODAY, covers, fallback_of
from pqcinblock.chains.ethereum.traffic import traffic_of
from pqcinblock.chains.figures import Figures, Row
from pqcinblock.chains.proofs import with_prover
from pqcinblock.chains.worst_blocks import WorstBlock, WorstBlocks
from pqcinblock.core.counts import Block, EthereumCounts
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.core.workload import Workload
from pqcinblock.datasets import workloads
from pqcinblock.simulator.chain import CapacityChain
from pqcinblock.simulator.ethereum import metrics
from pqcinblock.simulator.ethereum.model import EthereumModel
from pqcinblock.simulator.ethereum.nodes import Nodes
from pqcinblock.simulator.ethereum.outlook import EthereumOutlook
from pqcinblock.simulator.ethereum.slots import relay_of_worst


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
        return traffic_of(with_prover(self.conditions, scheme), scheme).capacity

    def designs_cover(self, profile: SignatureProfile) -> bool:
        return covers(self.scenario, profile)

    def fallback_of(self, profile: SignatureProfile) -> str:
        return fallback_of(self.scenario, profile)

    def arithmetic(self, scheme: Scheme) -> Figures:
        return arithmetic.figures_of(with_prover(self.conditions, scheme), scheme)

    def cost_rows(self, scheme: Scheme, tx: EthereumCounts) -> list[Row]:
        return tables.cost_rows(with_prover(self.conditions, scheme), scheme, tx)

    @property
    def usual_fee_rate(self) -> float:
        return self.scenario.demand.base_fee_wei / 1e9

    def attacks(self, scheme: Scheme) -> WorstBlocks:
        return tables.attacks(with_prover(self.conditions, scheme), scheme)

    def full_block(self, scheme: Scheme) -> WorstBlock:
        return tables.full_block(with_prover(self.conditions, scheme), scheme)

    @cached_property
    def _nodes(self) -> Nodes:
        return Nodes(self.conditions, 0)

    def relay_of(self, block: Row) -> Row:
        return relay_of_worst(self.scenario, self._nodes, block)

    def outlook(self) -> EthereumOutlook:
        return EthereumOutlook(self.conditions)

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        return EthereumModel(with_prover(self.conditions, scheme), scheme).replicate

    def own_tables(self, scheme: Scheme) -> dict[str, Row]:
        rows = {}
        if scheme and not TODAY.covers(scheme):
            rows[metrics.PRICES_TABLE.name] = tables.prices_row(
                with_prover(self.conditions, scheme), scheme
            )
        return rows | {
            metrics.VOTES_TABLE.name: tables.votes_row(with_prover(self.conditions, scheme), scheme)
        }

    def replay(self, scheme: Scheme, block: Block[EthereumCounts]) -> Row:
        return tables.replay_row(with_prover(self.conditions, scheme), scheme, block)
