"""What Ethereum's workload and blocks cost under one scheme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from pqcinblock.chains.costs import Capacity, CostTable, add, tightest, times, weighted
from pqcinblock.chains.ethereum import gas
from pqcinblock.chains.ethereum.design import EthereumCosts, Signing
from pqcinblock.chains.ethereum.designs import AGGREGATORS
from pqcinblock.chains.ethereum.gas import TxColumns
from pqcinblock.chains.ethereum.scenario import EthereumConditions, EthereumScenario, Workload
from pqcinblock.chains.ethereum.signing import as_run, signing_of
from pqcinblock.chains.mix import Group, Mix
from pqcinblock.chains.schemes import blend_of, profiles_of, shares_of
from pqcinblock.chains.signers import Signers
from pqcinblock.core.counts import EthereumCounts
from pqcinblock.core.records import Floats, Integers, Scheme
from pqcinblock.core.workload import Kinds
from pqcinblock.datasets import catalogue

CONSENSUS_COMPRESSION = 1.97  # Measured on 28 beacon blocks.
LIMITED = ("gas", "state_gas", "size_bytes")
"""The costs on which a block has a limit."""


def signers_of(conditions: EthereumConditions, scheme: Scheme) -> Signers:
    """Senders are recovered on all threads. A check that a contract calls is part of execution."""
    by_field = {
        "ecdsa_signatures": conditions.baselines[catalogue.RECOVER],
        "own_signatures": blend_of(conditions, scheme, partial(as_run, conditions)),
    }
    scenario, profiles = conditions.scenario, profiles_of(conditions, scheme)
    is_called = any(signing_of(conditions, profile).price.calls for profile in profiles)
    is_in_order = is_called and not scenario.block.parallel_execution
    return Signers(scenario.node, by_field, ["own_signatures"] if is_in_order else [])


def execution_ms(scenario: EthereumScenario, costs: EthereumCosts) -> float:
    """On the median node, apart from the signatures."""
    return scenario.node.handling_ms(costs.txs, costs.size_bytes, costs.executed_gas)


def total_costs(
    conditions: EthereumConditions, scheme: Scheme, txs: TxColumns, adoption: float
) -> EthereumCosts:
    """Of these transactions, as the mean over who signs them."""
    shares = shares_of(conditions, scheme, adoption)
    totals = [signing_of(conditions, signer).costs(txs).total() for signer, _ in shares]
    return weighted(totals, [share for _, share in shares])


def as_traffic(txs: Sequence[EthereumCounts], settings: Workload) -> TxColumns:
    """Real transactions, as the scenario's `workload` keys have them."""
    if not settings.inner_signatures:
        txs = [tx if tx.is_relayed else tx._replace(inner_signatures=0) for tx in txs]
    return TxColumns.of(txs, settings.state_bytes_per_mgas)


@lru_cache(maxsize=8)
def _columns_of(kinds: Kinds[EthereumCounts], settings: Workload) -> TxColumns:
    return as_traffic(kinds.txs, settings)


@lru_cache(maxsize=64)
def _kind_costs(
    kinds: Kinds[EthereumCounts], settings: Workload, signing: Signing
) -> CostTable[EthereumCosts]:
    return signing.costs(_columns_of(kinds, settings))


def kind_costs(conditions: EthereumConditions, signing: Signing) -> CostTable[EthereumCosts]:
    return _kind_costs(conditions.workload.kinds, conditions.scenario.workload, signing)


@lru_cache(maxsize=64)
def first_transfer_costs(signing: Signing) -> EthereumCosts:
    """If it fits no block, nobody can begin to use the scheme."""
    return signing.costs_of(gas.FIRST_TRANSFER)


def proof_costs(scenario: EthereumScenario, held: EthereumCosts) -> EthereumCosts:
    """What a block needs in order to hold these transactions."""
    if not held.proven_signatures:
        return EthereumCosts()
    aggregation = scenario.aggregation
    return AGGREGATORS.by_name[aggregation.mode].block_costs(aggregation.proof_bytes)


def vote_costs(scenario: EthereumScenario) -> EthereumCosts:
    """The proofs of validators' votes, which do not compress. BLS's are in `consensus_bytes`."""
    validators = scenario.validators
    count = validators.proofs_per_block if validators.proofs_in_block else 0
    size_bytes = count * validators.proof_bytes
    return EthereumCosts(outside_bytes=size_bytes, wire_bytes=size_bytes, proofs=count)


def block_costs(scenario: EthereumScenario, held: EthereumCosts) -> EthereumCosts:
    """Of a block that holds these transactions, without their own costs."""
    block = scenario.block
    frame = EthereumCosts(
        outside_bytes=block.consensus_bytes + block.access_list_bytes,
        wire_bytes=block.access_list_bytes + block.consensus_bytes / CONSENSUS_COMPRESSION,
    )
    return add(add(frame, vote_costs(scenario)), proof_costs(scenario, held))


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
    return fullness(tx, _tx_limits(scenario, block_costs(scenario, tx))) <= 1


def fullness(costs: EthereumCosts, limits: EthereumCosts) -> float:
    """The largest share that the costs take of any limit."""
    return float(max(getattr(costs, field) / getattr(limits, field) for field in LIMITED))


def fullness_of_each(table: CostTable[EthereumCosts], limits: EthereumCosts) -> Floats:
    shares = [table.column(field) / getattr(limits, field) for field in LIMITED]
    return np.asarray(np.max(shares, axis=0))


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
    def full_block(self) -> EthereumCosts:
        """The mean transaction fills it to the limit."""
        txs = 1 / fullness(self.mix.mean, self.room) if self.mix.lost_share < 1 else 0
        return add(times(self.mix.mean, txs), self.per_block)

    @property
    def full_block_bytes(self) -> float:
        return self.full_block.size_bytes + self.full_block.outside_bytes

    @cached_property
    def pieces(self) -> Integers:
        """A transaction above the caps is sent in equal pieces, as on Bitcoin."""
        limits = _tx_limits(self.scenario, self.per_block)
        return np.ceil(fullness_of_each(self.mix.rows, limits)).astype(np.int64)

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
    scenario = conditions.scenario
    groups, sent = [], EthereumCosts()
    for signer, share in shares_of(conditions, scheme, scenario.adoption):
        signing = signing_of(conditions, signer)
        transfer = first_transfer_costs(signing)
        does_fit = fits(scenario, transfer)
        if does_fit and share:
            sent = add(sent, transfer)
        groups.append(Group(kind_costs(conditions, signing), share, does_fit))
    return EthereumTraffic(scenario, Mix(conditions.workload, groups), block_costs(scenario, sent))
