"""The workload's transactions as they would be under one scheme, and what they add up to."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.records import Floats, Integers, SignatureProfile
from pqcinblock.simulator.bitcoin import weight
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.mix import Mix, blend
from pqcinblock.simulator.task import Setting
from pqcinblock.transactions import BitcoinTx

BitcoinSetting = Setting[BitcoinScenario, BitcoinTx]
TXS, WEIGHT, BYTES, OWN_SIGNATURES, ECDSA_SIGNATURES, SCHNORR_SIGNATURES = range(6)


def signing_of(scenario: BitcoinScenario, profile: SignatureProfile) -> weight.Signing:
    depth = scenario.spend.depth if scenario.spend.type == "p2mr" else None
    return weight.Signing(
        *profile.whole_sizes, depth, scenario.hybrid, scenario.block.witness_discount
    )


def amounts(tx: BitcoinTx, signing: weight.Signing | None) -> tuple[int, ...]:
    """One transaction's row: as it was mined, or re-signed."""
    if signing is None:
        return 1, tx.weight, tx.size_bytes, 0, tx.ecdsa_signatures, tx.schnorr_signatures
    cost, count = weight.resigned(tx, signing), tx.ecdsa_signatures + tx.schnorr_signatures
    return 1, cost.weight, cost.size_bytes, count, 0, count * signing.hybrid


@dataclass(frozen=True, eq=False)
class BitcoinMix:
    """A transaction too heavy to relay is sent in equal pieces, each a fraction of it.

    Dropping it instead would make a scheme look better the larger its signatures are.
    """

    mix: Mix
    pieces: Integers
    piece_amounts: Floats
    fits: bool
    """Whether a block has room for the scheme's simplest spend."""
    capacity_tx_per_s: float


def capacity_of(scenario: BitcoinScenario, mix: Mix) -> float:
    """Transactions a second, with every block full."""
    return float(scenario.block.usable_weight / mix.mean[WEIGHT] / scenario.mining.interval_s)


def build_mix(setting: BitcoinSetting, profile: SignatureProfile | None) -> BitcoinMix:
    scenario = setting.scenario
    signing = signing_of(scenario, profile) if profile and scenario.adoption else None
    mix = blend(
        setting.workload,
        lambda tx: amounts(tx, None),
        lambda tx: amounts(tx, signing),
        scenario.adoption if signing else 0,
    )
    room = scenario.block.usable_weight
    simplest = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing).weight if signing else 0
    heaviest = min(room, max(weight.MAX_STANDARD_WEIGHT, simplest))
    pieces = np.ceil(mix.amounts[:, WEIGHT] / heaviest).astype(np.int64)
    fits = simplest <= room
    return BitcoinMix(
        mix, pieces, mix.amounts / pieces[:, None], fits, fits * capacity_of(scenario, mix)
    )
