"""What Ethereum's workload and blocks cost under one scheme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pqcinblock.chains.schemes import blend_of, parts_of
from pqcinblock.core.counts import EthereumCounts
from pqcinblock.core.records import Integers, Scheme
from pqcinblock.core.workload import Kinds
from pqcinblock.datasets import catalogue
from pqcinblock.simulator.costs import Amount, Capacity, CostTable, Signers, tightest, weighted
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.pricing import FIRST_TRANSFER, EthereumCosts, Pricing
from pqcinblock.simulator.ethereum.scenario import EthereumConditions, EthereumScenario
from pqcinblock.simulator.shared.mix import Group, Mix

CONSENSUS_COMPRESSION = 1.97  # Measured on 28 beacon blocks.


def signers(conditions: EthereumConditions, scheme: Scheme) -> Signers:
    by_field = {
        "ecdsa_signatures": conditions.baselines[catalogue.RECOVER],
        "own_signatures": blend_of(conditions, scheme),
    }
    return Signers(conditions, by_field)


def _as_columns(txs: Sequence[EthereumCounts]) -> EthereumCounts:
    return EthereumCounts._make(
        np.array(txs, dtype=float).reshape(-1, len(EthereumCounts._fields)).T
    )


@lru_cache(maxsize=8)
def _kind_columns(kinds: Kinds[EthereumCounts]) -> EthereumCounts:
    return _as_columns(kinds.txs)


@lru_cache(maxsize=64)
def kind_costs(kinds: Kinds[EthereumCounts], pricing: Pricing) -> CostTable[EthereumCosts]:
    return CostTable.of_columns(pricing.costs(_kind_columns(kinds)))


def _pricings(
    conditions: EthereumConditions, scheme: Scheme, adoption: float
) -> list[tuple[Pricing, float]]:
    """Each with its share of the transactions. Today's comes last."""
    parts = parts_of(conditions, scheme) if adoption else []
    own = [(Pricing.of(conditions, profile), adoption * share) for profile, share in parts]
    return [*own, (Pricing.of(conditions, None), 1 - adoption * bool(parts))]


def total_costs(
    conditions: EthereumConditions, scheme: Scheme, txs: Sequence[EthereumCounts], adoption: float
) -> EthereumCosts:
    """Of these transactions, as the mean over who signs them."""
    pricings, shares = zip(*_pricings(conditions, scheme, adoption), strict=True)
    columns = _as_columns(txs)
    totals: list[EthereumCosts] = [
        CostTable.of_columns(each.costs(columns)).total() for each in pricings
    ]
    return weighted(totals, shares)


def proof_costs(scenario: EthereumScenario) -> EthereumCosts:
    proof_bytes = scenario.aggregation.proof_bytes
    return EthereumCosts(size_bytes=proof_bytes, wire_bytes=proof_bytes, proofs=1)


def block_costs(scenario: EthereumScenario, has_proof: bool) -> EthereumCosts:
    """What every block holds besides its transactions."""
    block = scenario.block
    frame = EthereumCosts(
        outside_bytes=block.consensus_bytes + block.access_list_bytes,
        wire_bytes=block.access_list_bytes + block.consensus_bytes / CONSENSUS_COMPRESSION,
    )
    return weighted([frame, proof_costs(scenario)], [1, has_proof])


def _room(scenario: EthereumScenario, per_block: EthereumCosts) -> EthereumCosts:
    block = scenario.block
    return EthereumCosts(
        gas=block.gas_limit - per_block.gas,
        state_gas=block.gas_limit - per_block.state_gas,
        size_bytes=max(1, block.max_bytes - per_block.size_bytes),
    )


def _tx_limits(scenario: EthereumScenario, per_block: EthereumCosts) -> EthereumCosts:
    room = _room(scenario, per_block)
    return room._replace(gas=min(room.gas, scenario.block.max_tx_gas))


def fits(scenario: EthereumScenario, tx: EthereumCosts) -> bool:
    per_block = block_costs(scenario, bool(tx.proven_signatures))
    return bool(share_of(tx, _tx_limits(scenario, per_block)) <= 1)


def share_of(costs: EthereumCosts, limits: EthereumCosts) -> Amount:
    """The largest share that the costs take of any limit."""
    gas_share = np.maximum(costs.gas / limits.gas, costs.state_gas / limits.state_gas)
    return np.maximum(gas_share, costs.size_bytes / limits.size_bytes)


@dataclass(frozen=True, eq=False)
class EthereumTraffic:
    """The workload under one scheme."""

    scenario: EthereumScenario
    mix: Mix[EthereumCosts]
    per_block: EthereumCosts

    @cached_property
    def room(self) -> EthereumCosts:
        """What a block has for transactions."""
        return _room(self.scenario, self.per_block)

    @property
    def sent_tx_per_s(self) -> float:
        """At today's fee for a transaction."""
        return self.scenario.demand.tx_per_s * (1 - self.mix.lost_share)

    @property
    def full_block_bytes(self) -> float:
        txs_bytes = self.mix.mean.size_bytes / share_of(self.mix.mean, self.room)
        return float(txs_bytes + self.per_block.size_bytes + self.per_block.outside_bytes)

    @cached_property
    def pieces(self) -> Integers:
        """A transaction above the caps is sent in equal pieces, as on Bitcoin."""
        limits = _tx_limits(self.scenario, self.per_block)
        pieces: Integers = np.ceil(share_of(self.mix.rows.columns, limits)).astype(np.int64)
        return pieces

    @cached_property
    def piece_costs(self) -> CostTable[EthereumCosts]:
        return self.mix.rows.divided(self.pieces)

    @cached_property
    def capacity(self) -> Capacity:
        """The base fee holds gas at its target; bytes have only a limit."""
        mean, target = self.mix.mean, self.scenario.block.gas_limit / gas.ELASTICITY
        state_target = target - self.per_block.state_gas
        txs_per_block = {
            "the gas target": (target - self.per_block.gas) / mean.gas,
            "the state gas target": state_target / mean.state_gas if mean.state_gas else math.inf,
            "block bytes": self.room.size_bytes / mean.size_bytes,
        }
        return tightest(txs_per_block, self.scenario.slot.seconds, self.mix.lost_share)


def traffic_of(conditions: EthereumConditions, scheme: Scheme) -> EthereumTraffic:
    scenario, groups, has_proof = conditions.scenario, [], False
    for pricing, share in _pricings(conditions, scheme, scenario.adoption):
        does_fit = fits(scenario, pricing.costs(FIRST_TRANSFER))
        has_proof = has_proof or (pricing.is_proven and does_fit and share > 0)
        groups.append(Group(kind_costs(conditions.workload.kinds, pricing), share, does_fit))
    mix = Mix(conditions.workload, groups)
    return EthereumTraffic(scenario, mix, block_costs(scenario, has_proof))
