"""The workload's transactions as they would be under one scheme, and what they add up to."""

import math
from dataclasses import dataclass

import numpy as np

from pqcinblock.datasets import catalogue
from pqcinblock.datasets.verification_gas import published_gas
from pqcinblock.records import Floats, Integers, SignatureProfile
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.scenario import EthereumScenario
from pqcinblock.simulator.mix import Mix, blend
from pqcinblock.simulator.task import Setting
from pqcinblock.transactions import EthereumTx

EthereumSetting = Setting[EthereumScenario, EthereumTx]
# The first three are what a block limits.
GAS, STATE_GAS, BYTES, TXS, WIRE_BYTES, STATE_BYTES, EXECUTION_GAS = range(7)
BYTES_GAS, VERIFY_GAS, OWN_SIGNATURES, ECDSA_SIGNATURES = range(7, 11)
SENDER_BYTES = 21  # An address in RLP: without recovery, a stored key needs one.
TRANSFER = EthereumTx(21_000, 114, 67, 0, 0, 0, 1, 0, 0)


def changes_nothing(profile: SignatureProfile) -> bool:
    """ECDSA on secp256k1 is what Ethereum has: its key is recovered, never carried."""
    return profile.variant in (catalogue.ECDSA, catalogue.RECOVER)


def fair_gas(setting: EthereumSetting, profile: SignatureProfile) -> dict[str, int]:
    """A precompile's price by measured time: against ECRECOVER (as EIP-7951), or at a rate."""
    verify_ms = profile.verify.mean_ms
    recover_ms = max(setting.baselines.recover.verify.mean_ms, 1e-6)
    return {
        "ecrecover": math.ceil(gas.ECRECOVER_GAS * (verify_ms / recover_ms)),
        "rate": math.ceil(verify_ms * 1e3 * setting.scenario.signature.mgas_per_s),
    }


def verification_price(setting: EthereumSetting, profile: SignatureProfile) -> tuple[str, int]:
    """The chosen source, or measured time where that source does not price the scheme."""
    published = published_gas(profile.variant)
    prices, source = (
        published | fair_gas(setting, profile),
        str(setting.scenario.signature.verify_gas),
    )
    if source == "auto":
        source = next(iter(published), "ecrecover")
    source = source if source in prices else "ecrecover"
    return source, prices[source]


class Pricing:
    """Gives each transaction's row of amounts. `profile` is None for today's signatures."""

    def __init__(self, setting: EthereumSetting, profile: SignatureProfile | None) -> None:
        self._scenario = setting.scenario
        self._profile = None if profile is None or changes_nothing(profile) else profile
        self._verify_gas = verification_price(setting, self._profile)[1] if self._profile else 0

    def amounts(self, tx: EthereumTx) -> tuple[float, ...]:
        scenario, count = self._scenario, 1 + tx.authorisations
        own = count if self._profile else 0
        ecdsa = count if scenario.hybrid or not own else 0
        witness, state_gas, state_bytes, senders = self._witness(tx, own)
        pricing = scenario.signature.bytes if own else "calldata"
        charge = gas.charge(tx, scenario.gas, pricing, witness)
        random_bytes = (
            witness.size_bytes + SENDER_BYTES * senders + tx.signature_bytes * (ecdsa > 0)
        )
        other_bytes = tx.size_bytes - tx.signature_bytes
        return (
            *(sum(charge), state_gas, other_bytes + random_bytes, 1),
            other_bytes / scenario.gossip.compression + random_bytes,
            state_bytes,
            gas.MINED_BASE_GAS + gas.execution_gas(tx),
            *(charge.bytes, charge.verification, own, ecdsa),
        )

    def _witness(self, tx: EthereumTx, count: int) -> tuple[gas.Witness, int, int, int]:
        """Also the state gas, the bytes of new state, and the senders that must be named."""
        rules, signature = self._scenario.gas, self._scenario.signature
        key_bytes, signature_bytes = self._profile.whole_sizes if self._profile else (0, 0)
        keeps_ecdsa = self._scenario.hybrid
        witness = gas.Witness(count * signature_bytes, count * self._verify_gas, 0, keeps_ecdsa)
        if signature.key == "carried" or not count:
            return witness._replace(size_bytes=witness.size_bytes + count * key_bytes), 0, 0, 0
        new = tx.is_new_account if signature.first_use == "new-accounts" else tx.is_first_of_sender
        write_gas, state_gas = gas.key_write_gas(key_bytes, rules, signature)
        witness = witness._replace(
            size_bytes=witness.size_bytes + new * key_bytes,
            storage_gas=new * write_gas
            + (count - new) * gas.key_read_gas(key_bytes, rules, signature),
        )
        return witness, new * state_gas, new * key_bytes, count - new


@dataclass(frozen=True, eq=False)
class EthereumMix:
    """A transaction above the caps is sent in equal pieces, as on Bitcoin."""

    mix: Mix
    pieces: Integers
    piece_amounts: Floats
    limits: Floats
    fits: bool
    """Whether a plain transfer stays within the caps."""
    capacity_tx_per_s: float


def capacity_of(scenario: EthereumScenario, mix: Mix) -> float:
    """Transactions a second. The base fee holds gas at its target; bytes have only a limit."""
    target = scenario.block.gas_limit / gas.ELASTICITY
    blocks_per_tx = (mix.mean[:TXS] / [target, target, scenario.block.max_bytes]).max()
    return 1 / float(blocks_per_tx) / scenario.slot.seconds


def build_mix(setting: EthereumSetting, profile: SignatureProfile | None) -> EthereumMix:
    scenario, block = setting.scenario, setting.scenario.block
    today, resigned = (
        Pricing(setting, None),
        Pricing(setting, profile if scenario.adoption else None),
    )
    mix = blend(setting.workload, today.amounts, resigned.amounts, scenario.adoption)
    limits = np.array([block.gas_limit, block.gas_limit, block.max_bytes], dtype=float)
    tx_limits = np.minimum(limits, [block.max_tx_gas, math.inf, math.inf])
    first_transfer = resigned.amounts(TRANSFER._replace(is_new_account=1, is_first_of_sender=1))
    fits = bool((first_transfer[:TXS] <= tx_limits).all())
    pieces = np.ceil((mix.amounts[:, :TXS] / tx_limits).max(axis=1)).astype(np.int64)
    capacity = fits * capacity_of(scenario, mix)
    return EthereumMix(mix, pieces, mix.amounts / pieces[:, None], limits, fits, capacity)
