"""What Bitcoin's transactions and blocks cost under one scheme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.schemes import blend_of, parts_of
from pqcinblock.core.counts import BitcoinCounts
from pqcinblock.core.records import Integers, Scheme, SignatureProfile
from pqcinblock.core.workload import Kinds
from pqcinblock.datasets import catalogue
from pqcinblock.simulator.bitcoin import weight
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.costs import Amount, Capacity, CostTable, Signers, tightest, weighted
from pqcinblock.simulator.shared import proofs
from pqcinblock.simulator.shared.mix import Group, Mix

BitcoinConditions = Conditions[BitcoinScenario, BitcoinCounts]


class BitcoinCosts(NamedTuple):
    txs: Amount = 0
    weight: Amount = 0
    size_bytes: Amount = 0
    relay_bytes: Amount = 0
    """In the mempool, where a signature that a proof will replace is still whole."""
    inputs: Amount = 0
    linked_inputs: Amount = 0
    own_signatures: Amount = 0
    proven_signatures: Amount = 0
    ecdsa_signatures: Amount = 0
    schnorr_signatures: Amount = 0
    proofs: Amount = 0


def signers(conditions: BitcoinConditions, scheme: Scheme) -> Signers:
    today = conditions.baselines
    by_field = {
        "ecdsa_signatures": today[catalogue.ECDSA],
        "schnorr_signatures": today[catalogue.SCHNORR],
    }
    return Signers(conditions, {**by_field, "own_signatures": blend_of(conditions, scheme)})


def signing_of(scenario: BitcoinScenario, profile: SignatureProfile) -> weight.Signing:
    (key_bytes, signature_bytes), spend = profile.whole_sizes, scenario.spend
    return weight.Signing(
        key_bytes=key_bytes,
        signature_bytes=signature_bytes,
        depth=spend.depth if spend.type == "p2mr" else None,
        hybrid=scenario.hybrid,
        discount=scenario.block.witness_discount,
        sharing=spend.sharing,
        link_bytes=spend.link_bytes,
        check_cost=spend.check_cost,
        is_proven=scenario.aggregation.is_on and proofs.is_proven(profile),
    )


def tx_costs(shapes: weight.Shapes, signing: weight.Signing | None) -> BitcoinCosts:
    """As they were mined, or re-signed."""
    tx = shapes.as_mined
    if signing is None:
        return BitcoinCosts(
            txs=1,
            weight=tx.weight,
            size_bytes=tx.size_bytes,
            relay_bytes=tx.size_bytes,
            inputs=tx.inputs,
            ecdsa_signatures=tx.ecdsa_signatures,
            schnorr_signatures=tx.schnorr_signatures,
        )
    size = weight.all_resigned(shapes, signing)
    raw = weight.all_resigned(shapes, replace(signing, is_proven=False))
    return BitcoinCosts(
        txs=1,
        weight=size.weight,
        size_bytes=size.size_bytes,
        relay_bytes=raw.size_bytes,
        inputs=tx.inputs,
        linked_inputs=size.linked_inputs,
        own_signatures=0 if signing.is_proven else size.signatures,
        proven_signatures=size.signatures if signing.is_proven else 0,
        schnorr_signatures=size.signatures if signing.hybrid else 0,
    )


def total_costs(
    conditions: BitcoinConditions, scheme: Scheme, txs: Sequence[BitcoinCounts], adoption: float
) -> BitcoinCosts:
    """Of these transactions, as the mean over who signs them."""
    parts = parts_of(conditions, scheme)
    signings = [*(signing_of(conditions.scenario, part.profile) for part in parts), None]
    shapes = weight.Shapes(txs, conditions.scenario.spend.sharing)
    totals = [CostTable.of_columns(tx_costs(shapes, signing)).total() for signing in signings]
    return weighted(
        totals, [*(adoption * part.share for part in parts), 1 - adoption * bool(parts)]
    )


@lru_cache(maxsize=8)
def _shapes(kinds: Kinds[BitcoinCounts], sharing: str) -> weight.Shapes:
    return weight.Shapes(kinds.txs, sharing)


@lru_cache(maxsize=64)
def _kind_costs(shapes: weight.Shapes, signing: weight.Signing | None) -> CostTable[BitcoinCosts]:
    return CostTable.of_columns(tx_costs(shapes, signing))


def proof_costs(scenario: BitcoinScenario) -> BitcoinCosts:
    proof_bytes = scenario.aggregation.proof_bytes
    proof_weight = math.ceil(proof_bytes / scenario.block.witness_discount)
    return BitcoinCosts(weight=proof_weight, size_bytes=proof_bytes, proofs=1)


def block_costs(scenario: BitcoinScenario, has_proof: bool) -> BitcoinCosts:
    """What every block holds besides its transactions."""
    frame = BitcoinCosts(
        weight=scenario.block.reserved_weight,
        size_bytes=weight.HEADER_BYTES + weight.COINBASE_BYTES,
    )
    return weighted([frame, proof_costs(scenario)], [1, has_proof])


@dataclass(frozen=True, eq=False)
class BitcoinTraffic:
    """The workload under one scheme."""

    scenario: BitcoinScenario
    mix: Mix[BitcoinCosts]
    per_block: BitcoinCosts
    simplest_weight: int
    """Of the heaviest among the schemes' simplest spends; 0 if none is sent."""

    @property
    def room_weight(self) -> float:
        return float(self.scenario.block.weight_limit - self.per_block.weight)

    @property
    def sent_tx_per_s(self) -> float:
        return self.scenario.demand.tx_per_s * (1 - self.mix.lost_share)

    @property
    def full_block_bytes(self) -> float:
        mean = self.mix.mean
        return float(self.per_block.size_bytes + self.room_weight * mean.size_bytes / mean.weight)

    @cached_property
    def pieces(self) -> Integers:
        """A transaction too heavy to relay is sent in equal pieces, each a fraction of it.

        Dropping it instead would make a scheme look better the larger its signatures are.
        """
        heaviest = min(self.room_weight, max(weight.MAX_STANDARD_WEIGHT, self.simplest_weight))
        pieces: Integers = np.ceil(self.mix.rows.columns.weight / heaviest).astype(np.int64)
        return pieces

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
    shapes = _shapes(conditions.workload.kinds, scenario.spend.sharing)
    adoption = scenario.adoption if scheme else 0
    groups, simplest_weight, has_proof = [], 0, False
    for profile, share in parts_of(conditions, scheme) if adoption else ():
        signing = signing_of(scenario, profile)
        simplest = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing).weight
        frame = block_costs(scenario, signing.is_proven)
        if (fits := simplest + frame.weight <= scenario.block.weight_limit) and share:
            simplest_weight, has_proof = (
                max(simplest_weight, simplest),
                has_proof or signing.is_proven,
            )
        groups.append(Group(_kind_costs(shapes, signing), adoption * share, fits))
    mix = Mix(conditions.workload, [*groups, Group(_kind_costs(shapes, None), 1 - adoption)])
    return BitcoinTraffic(scenario, mix, block_costs(scenario, has_proof), simplest_weight)
