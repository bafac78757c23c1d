"""What Ethereum's transactions and blocks cost under one scheme."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pqcinblock.datasets import catalogue
from pqcinblock.records import Integers, Scheme
from pqcinblock.simulator.costs import Amount, Capacity, CostTable, Signers, tightest
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.prices import changes_nothing, verification_price
from pqcinblock.simulator.ethereum.scenario import (
    EthereumConditions,
    EthereumScenario,
    GasRules,
    SignatureRules,
)
from pqcinblock.simulator.shared.mix import Mix, costs_of
from pqcinblock.transactions import EthereumTx
from pqcinblock.workload import Workload

SENDER_BYTES = 21  # An address in RLP: without recovery, a stored key needs one.
CONSENSUS_COMPRESSION = 1.97  # Measured on 28 beacon blocks.
TRANSFER = EthereumTx(gas_used=21_000, size_bytes=114, signature_bytes=67, moves_value=1)
FIRST_TRANSFER = TRANSFER._replace(is_new_account=1, is_first_of_sender=1)


class EthereumCosts(NamedTuple):
    txs: Amount = 0
    gas: Amount = 0
    state_gas: Amount = 0
    """Metered apart under EIP-8037."""
    size_bytes: Amount = 0
    """In the execution block, which `block.max_bytes` limits."""
    outside_bytes: Amount = 0
    """Beside the execution block: the beacon block and the access list."""
    wire_bytes: Amount = 0
    """Both of those, compressed."""
    stored_key_bytes: Amount = 0
    executed_gas: Amount = 0
    """The gas that takes a node time to execute."""
    bytes_gas: Amount = 0
    verify_gas: Amount = 0
    own_signatures: Amount = 0
    ecdsa_signatures: Amount = 0


class KeyCosts(NamedTuple):
    """What a transaction's public keys add to it."""

    carried_bytes: int = 0
    stored_bytes: int = 0
    gas: int = 0
    state_gas: int = 0
    named_senders: int = 0


def signers(conditions: EthereumConditions, scheme: Scheme) -> Signers:
    by_field = {
        "ecdsa_signatures": conditions.baselines[catalogue.RECOVER],
        "own_signatures": scheme,
    }
    return Signers(conditions, by_field)


@dataclass(frozen=True)
class Pricing:
    """Gives the costs of any transaction under one scheme. It holds all that they depend on."""

    rules: GasRules
    signature: SignatureRules
    compression: float
    hybrid: bool
    is_today: bool = True
    key_bytes: int = 0
    signature_bytes: int = 0
    verify_gas: int = 0

    @classmethod
    def of(cls, conditions: EthereumConditions, scheme: Scheme) -> "Pricing":
        scenario = conditions.scenario
        today = cls(scenario.gas, scenario.signature, scenario.gossip.compression, scenario.hybrid)
        if scheme is None or changes_nothing(scheme):
            return today
        price = verification_price(conditions, scheme)
        return replace(
            today,
            is_today=False,
            key_bytes=price.key_bytes,
            signature_bytes=price.signature_bytes,
            verify_gas=price.gas,
        )

    def costs(self, tx: EthereumTx) -> EthereumCosts:
        signatures = 1 + tx.authorisations
        own = 0 if self.is_today else signatures
        keeps_ecdsa = self.is_today or self.hybrid
        keys = self._keys(tx, own)
        witness = gas.Witness(
            size_bytes=own * self.signature_bytes + keys.carried_bytes,
            verify_gas=own * self.verify_gas,
            storage_gas=keys.gas,
            keeps_ecdsa=keeps_ecdsa,
        )
        pricing = "calldata" if self.is_today else self.signature.bytes
        charge = gas.charge(tx, self.rules, pricing, witness)
        random_bytes = witness.size_bytes + SENDER_BYTES * keys.named_senders
        if keeps_ecdsa:
            random_bytes += tx.signature_bytes
        other_bytes = tx.size_bytes - tx.signature_bytes
        return EthereumCosts(
            txs=1,
            gas=sum(charge),
            state_gas=keys.state_gas,
            size_bytes=other_bytes + random_bytes,
            wire_bytes=other_bytes / self.compression + random_bytes,
            stored_key_bytes=keys.stored_bytes,
            executed_gas=gas.MINED_BASE_GAS + gas.execution_gas(tx),
            bytes_gas=charge.bytes,
            verify_gas=charge.verification,
            own_signatures=own,
            ecdsa_signatures=signatures if keeps_ecdsa else 0,
        )

    def _keys(self, tx: EthereumTx, count: int) -> KeyCosts:
        rules, signature, key_bytes = self.rules, self.signature, self.key_bytes
        if signature.key == "carried" or not count:
            return KeyCosts(carried_bytes=count * key_bytes)
        read_gas = gas.key_read_gas(key_bytes, rules, signature)
        by_new_accounts = signature.first_use == "new-accounts"
        if not (tx.is_new_account if by_new_accounts else tx.is_first_of_sender):
            return KeyCosts(gas=count * read_gas, named_senders=count)
        write = gas.key_write_gas(key_bytes, rules, signature, bool(tx.is_new_account))
        return KeyCosts(
            carried_bytes=key_bytes,
            stored_bytes=key_bytes,
            gas=write.execution + (count - 1) * read_gas,
            state_gas=write.state,
            named_senders=count - 1,
        )


@lru_cache(maxsize=8)
def workload_costs(workload: Workload[EthereumTx], pricing: Pricing) -> CostTable[EthereumCosts]:
    return costs_of(EthereumCosts, workload, pricing.costs)


def block_costs(scenario: EthereumScenario) -> EthereumCosts:
    """What every block holds besides its transactions."""
    block = scenario.block
    return EthereumCosts(
        outside_bytes=block.consensus_bytes + block.access_list_bytes,
        wire_bytes=block.access_list_bytes + block.consensus_bytes / CONSENSUS_COMPRESSION,
    )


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
        block = self.scenario.block
        return EthereumCosts(
            gas=block.gas_limit - self.per_block.gas,
            state_gas=block.gas_limit - self.per_block.state_gas,
            size_bytes=block.max_bytes - self.per_block.size_bytes,
        )

    @property
    def tx_limits(self) -> EthereumCosts:
        return self.room._replace(gas=min(self.room.gas, self.scenario.block.max_tx_gas))

    def admits(self, tx: EthereumCosts) -> bool:
        return bool(share_of(tx, self.tx_limits) <= 1)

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
        pieces: Integers = np.ceil(share_of(self.mix.rows.columns, self.tx_limits)).astype(np.int64)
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
    scenario, workload = conditions.scenario, conditions.workload
    pricing = Pricing.of(conditions, scheme if scenario.adoption else None)
    today = workload_costs(workload, Pricing.of(conditions, None))
    mix = Mix(today, workload_costs(workload, pricing), scenario.adoption)
    traffic = EthereumTraffic(scenario, mix, block_costs(scenario))
    if traffic.admits(pricing.costs(FIRST_TRANSFER)):
        return traffic
    if not traffic.admits(Pricing.of(conditions, None).costs(FIRST_TRANSFER)):
        mix = replace(mix, adoption=1)
    return replace(traffic, mix=mix.without_resigned())
