"""What Bitcoin's workload and blocks cost under one scheme."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pqcinblock.chains.bitcoin import weight
from pqcinblock.chains.bitcoin.design import BitcoinCosts, Signing
from pqcinblock.chains.bitcoin.designs import AGGREGATORS
from pqcinblock.chains.bitcoin.scenario import BitcoinConditions, BitcoinScenario
from pqcinblock.chains.bitcoin.signing import TODAY, signing_before, signing_of
from pqcinblock.chains.costs import Capacity, CostTable, add, tightest, weighted
from pqcinblock.chains.mix import Group, Mix
from pqcinblock.chains.schemes import blend_of, shares_of
from pqcinblock.chains.signers import Signers
from pqcinblock.core.counts import BitcoinCounts
from pqcinblock.core.records import Integers, Scheme, Timing
from pqcinblock.core.workload import Kinds, Workload
from pqcinblock.datasets import catalogue


def signers_of(conditions: BitcoinConditions, scheme: Scheme) -> Signers:
    ecdsa = conditions.baselines[catalogue.ECDSA]
    by_field = {
        "ecdsa_signatures": ecdsa,
        "ecdsa_misses": replace(ecdsa, sign=Timing(0)),
        "schnorr_signatures": conditions.baselines[catalogue.SCHNORR],
        "own_signatures": blend_of(conditions, scheme),
    }
    return Signers(conditions.scenario.node, by_field)


def total_costs(
    conditions: BitcoinConditions, scheme: Scheme, txs: Sequence[BitcoinCounts], adoption: float
) -> BitcoinCosts:
    """Of these transactions, as the mean over who signs them."""
    shares = shares_of(conditions, scheme, adoption)
    signings = [signing_of(conditions.scenario, signer) for signer, _ in shares]
    totals = [CostTable.of(BitcoinCosts, map(each.costs, txs)).total() for each in signings]
    return weighted(totals, [share for _, share in shares])


@lru_cache(maxsize=8)
def _unsigned(kinds: Kinds[BitcoinCounts]) -> Workload[BitcoinCounts]:
    """Without what their present signatures decide, only a third of the kinds still differ."""
    txs = [
        tx._replace(weight=0, size_bytes=0, ecdsa_signatures=0, schnorr_signatures=0)
        if tx.spends
        else tx
        for tx in kinds.txs
    ]
    return Workload.of([txs])


@lru_cache(maxsize=64)
def kind_costs(kinds: Kinds[BitcoinCounts], signing: Signing) -> CostTable[BitcoinCosts]:
    if signing is TODAY:
        return CostTable.of(BitcoinCosts, map(signing.costs, kinds.txs))
    unsigned = _unsigned(kinds)
    return CostTable.of(BitcoinCosts, map(signing.costs, unsigned.kinds.txs)).take(unsigned.kind_of)


def mean_weight_before(conditions: BitcoinConditions, scheme: Scheme) -> float:
    """Of the workload's transactions, until a quantum computer exists."""
    scenario, workload = conditions.scenario, conditions.workload

    def mean(signer: Scheme) -> float:
        costs = kind_costs(workload.kinds, signing_before(scenario, signer))
        return float((costs.column("weight") * workload.shares).sum())

    return sum(share * mean(by) for by, share in shares_of(conditions, scheme, scenario.adoption))


def proof_costs(scenario: BitcoinScenario, held: BitcoinCosts) -> BitcoinCosts:
    """What a block needs in order to hold these transactions."""
    if not held.proven_signatures:
        return BitcoinCosts()
    aggregator = AGGREGATORS.by_name[scenario.aggregation.mode]
    return aggregator.block_costs(scenario.aggregation.proof_bytes, scenario.block.witness_discount)


def block_costs(scenario: BitcoinScenario, held: BitcoinCosts) -> BitcoinCosts:
    """Of a block that holds these transactions, without their own costs."""
    frame = BitcoinCosts(
        weight=scenario.block.reserved_weight,
        size_bytes=weight.HEADER_BYTES + weight.COINBASE_BYTES,
    )
    return add(frame, proof_costs(scenario, held))


def fits(scenario: BitcoinScenario, tx: BitcoinCosts) -> bool:
    return tx.weight + block_costs(scenario, tx).weight <= scenario.block.weight_limit


@dataclass(frozen=True, eq=False)
class BitcoinTraffic:
    """The workload under one scheme."""

    scenario: BitcoinScenario
    mix: Mix[BitcoinCosts]
    per_block: BitcoinCosts
    simplest_weight: float
    """Of the heaviest among the schemes' simplest spends that are sent."""

    @property
    def room_weight(self) -> float:
        return float(self.scenario.block.weight_limit - self.per_block.weight)

    @property
    def sent_tx_per_s(self) -> float:
        return self.scenario.demand.tx_per_s * (1 - self.mix.lost_share)

    @property
    def full_block_bytes(self) -> float:
        mean = self.mix.mean
        return self.per_block.size_bytes + self.room_weight * mean.size_bytes / mean.weight

    @cached_property
    def pieces(self) -> Integers:
        """A transaction too heavy to relay is sent in equal pieces, each a fraction of it.

        Dropping it instead would make a scheme look better the larger its signatures are.
        """
        heaviest = min(self.room_weight, max(weight.MAX_STANDARD_WEIGHT, self.simplest_weight))
        return np.ceil(self.mix.rows.column("weight") / heaviest).astype(np.int64)

    @cached_property
    def piece_costs(self) -> CostTable[BitcoinCosts]:
        return self.mix.rows.divided(self.pieces)

    @cached_property
    def capacity(self) -> Capacity:
        """With every block full."""
        txs_per_block = {"block weight": self.room_weight / self.mix.mean.weight}
        return tightest(txs_per_block, self.scenario.mining.interval_s, self.mix.lost_share)


def traffic_of(conditions: BitcoinConditions, scheme: Scheme) -> BitcoinTraffic:
    scenario = conditions.scenario
    groups, sent, simplest_weight = [], BitcoinCosts(), 0.0
    for signer, share in shares_of(conditions, scheme, scenario.adoption):
        signing = signing_of(scenario, signer)
        simplest = signing.costs(weight.ONE_INPUT_TWO_OUTPUTS)
        does_fit = fits(scenario, simplest)
        if does_fit and share:
            sent, simplest_weight = add(sent, simplest), max(simplest_weight, simplest.weight)
        groups.append(Group(kind_costs(conditions.workload.kinds, signing), share, does_fit))
    mix = Mix(conditions.workload, groups)
    return BitcoinTraffic(scenario, mix, block_costs(scenario, sent), simplest_weight)
