"""What Bitcoin's transactions and blocks cost under one scheme."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from pqcinblock.datasets import catalogue
from pqcinblock.records import Integers, Scheme, SignatureProfile
from pqcinblock.simulator.bitcoin import weight
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.conditions import Conditions
from pqcinblock.simulator.costs import Amount, Capacity, CostTable, Signers, tightest
from pqcinblock.simulator.shared.mix import Mix, costs_of
from pqcinblock.transactions import BitcoinTx
from pqcinblock.workload import Workload

BitcoinConditions = Conditions[BitcoinScenario, BitcoinTx]


class BitcoinCosts(NamedTuple):
    txs: Amount = 0
    weight: Amount = 0
    size_bytes: Amount = 0
    own_signatures: Amount = 0
    ecdsa_signatures: Amount = 0
    schnorr_signatures: Amount = 0


def signers(conditions: BitcoinConditions, scheme: Scheme) -> Signers:
    today = conditions.baselines
    by_field = {
        "ecdsa_signatures": today[catalogue.ECDSA],
        "schnorr_signatures": today[catalogue.SCHNORR],
    }
    return Signers(conditions, {**by_field, "own_signatures": scheme})


def signing_of(scenario: BitcoinScenario, profile: SignatureProfile) -> weight.Signing:
    key_bytes, signature_bytes = profile.whole_sizes
    return weight.Signing(
        key_bytes=key_bytes,
        signature_bytes=signature_bytes,
        depth=scenario.spend.depth if scenario.spend.type == "p2mr" else None,
        hybrid=scenario.hybrid,
        discount=scenario.block.witness_discount,
    )


def tx_costs(tx: BitcoinTx, signing: weight.Signing | None) -> BitcoinCosts:
    """As it was mined, or re-signed."""
    if signing is None:
        return BitcoinCosts(
            txs=1,
            weight=tx.weight,
            size_bytes=tx.size_bytes,
            ecdsa_signatures=tx.ecdsa_signatures,
            schnorr_signatures=tx.schnorr_signatures,
        )
    size, count = weight.resigned(tx, signing), tx.ecdsa_signatures + tx.schnorr_signatures
    return BitcoinCosts(
        txs=1,
        weight=size.weight,
        size_bytes=size.size_bytes,
        own_signatures=count,
        schnorr_signatures=count if signing.hybrid else 0,
    )


@lru_cache(maxsize=8)
def workload_costs(
    workload: Workload[BitcoinTx], signing: weight.Signing | None
) -> CostTable[BitcoinCosts]:
    return costs_of(BitcoinCosts, workload, partial(tx_costs, signing=signing))


def block_costs(scenario: BitcoinScenario) -> BitcoinCosts:
    """What every block holds besides its transactions."""
    return BitcoinCosts(
        weight=scenario.block.reserved_weight,
        size_bytes=weight.HEADER_BYTES + weight.COINBASE_BYTES,
    )


@dataclass(frozen=True, eq=False)
class BitcoinTraffic:
    """The workload under one scheme."""

    scenario: BitcoinScenario
    mix: Mix[BitcoinCosts]
    per_block: BitcoinCosts
    simplest_weight: int
    """Of the scheme's simplest spend; 0 if none is sent."""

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

    @property
    def capacity(self) -> Capacity:
        """With every block full."""
        txs_per_block = {"block weight": self.room_weight / self.mix.mean.weight}
        return tightest(txs_per_block, self.scenario.mining.interval_s, self.mix.lost_share)


def traffic_of(conditions: BitcoinConditions, scheme: Scheme) -> BitcoinTraffic:
    scenario, workload = conditions.scenario, conditions.workload
    today = workload_costs(workload, None)
    if scheme is None or not scenario.adoption:
        return BitcoinTraffic(scenario, Mix(today, today, 0), block_costs(scenario), 0)
    signing = signing_of(scenario, scheme)
    resigned = workload_costs(workload, signing)
    simplest = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing).weight
    mix = Mix(today, resigned, scenario.adoption)
    traffic = BitcoinTraffic(scenario, mix, block_costs(scenario), simplest)
    if simplest > traffic.room_weight:
        return replace(traffic, mix=mix.without_resigned(), simplest_weight=0)
    return traffic
