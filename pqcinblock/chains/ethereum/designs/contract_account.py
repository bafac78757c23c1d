"""An account whose contract takes the signature as calldata, and has a verifier check it.

It needs no new type of transaction, so its prices are the fork's. These are the defaults of every
key but `signature.verify_gas`.
"""

import numpy as np

from pqcinblock.chains.costs import CostTable
from pqcinblock.chains.design import Design
from pqcinblock.chains.ethereum import gas
from pqcinblock.chains.ethereum.design import (
    Aggregator,
    Envelope,
    EthereumCosts,
    KeyCosts,
    KeyRule,
    KeyStore,
    KeyWrite,
    Signing,
    cost_table,
)
from pqcinblock.chains.ethereum.fork import BlockRules, GasRules
from pqcinblock.chains.ethereum.gas import TxColumns, Witness
from pqcinblock.core.records import Floats

COPY_WORD_GAS = 3


class ContractAccount(Design):
    source = "EIP-2028, EIP-2929, EIP-7623 and EIP-8037; ethereum/EIPs f767a1e8"


class NoAggregation(ContractAccount, Aggregator):
    name = "none"

    def costs(self, txs: TxColumns, signing: Signing) -> CostTable[EthereumCosts]:
        """Verification counts only for what it adds above the floor that the bytes set."""
        keys, price = signing.keys.costs(txs, signing), signing.price
        witness_bytes = txs.signatures * price.signature_bytes + keys.carried_bytes
        verify_gas = txs.signatures * price.gas

        def tx_gas(witness: Witness) -> Floats:
            witness = witness._replace(keeps_ecdsa=signing.keeps_ecdsa)
            return signing.envelope.tx_gas(txs, witness, signing.fork)

        unsigned_gas = tx_gas(Witness())
        unverified_gas = tx_gas(Witness(witness_bytes, keys.gas))
        whole_gas = tx_gas(Witness(witness_bytes, keys.gas + verify_gas))
        return cost_table(
            txs,
            signing,
            random_bytes=witness_bytes + gas.SENDER_BYTES * keys.named_senders,
            gas=whole_gas,
            bytes_gas=unverified_gas - unsigned_gas + keys.state_gas,
            verify_gas=whole_gas - unverified_gas,
            key_state_gas=keys.state_gas,
            stored_key_bytes=keys.stored_bytes,
            own_signatures=txs.signatures,
        )


class Calldata(ContractAccount, Envelope):
    name = "calldata"

    def tx_gas(self, txs: TxColumns, witness: Witness, fork: GasRules) -> Floats:
        fixed_gas = fork.base + np.where(txs.moves_value, fork.value_transfer, 0)
        nonzero_bytes = txs.nonzero_bytes + witness.size_bytes
        floor_gas = fork.floor_zero_byte * txs.zero_bytes + fork.floor_nonzero_byte * nonzero_bytes
        return np.asarray(fixed_gas + np.maximum(gas.standard_gas(txs, witness), floor_gas))


class CarriedKey(ContractAccount, KeyRule):
    name = "carried"

    def costs(self, txs: TxColumns, signing: Signing) -> KeyCosts:
        return KeyCosts(carried_bytes=txs.signatures * signing.price.key_bytes)


class StoredKey(ContractAccount, KeyRule):
    name = "stored"
    reads = (
        "signature.store",
        "signature.first_use",
        "gas.c*",
        "gas.new_slot*",
        "gas.meters_state",
    )

    def costs(self, txs: TxColumns, signing: Signing) -> KeyCosts:
        """Its first use carries and writes it. A later one names its sender and reads it."""
        key_bytes = signing.price.key_bytes
        if signing.first_use == "new-accounts":
            writes = np.where(txs.is_new_account, 1.0, 0.0)
        else:
            writes = np.where(txs.is_first_of_sender, 1.0, 0.0)
        reads = txs.signatures - writes
        write = signing.store.write_gas(key_bytes, signing.fork)
        if not signing.fork.meters_state:
            write = KeyWrite(write.gas + write.state_gas)
        return KeyCosts(
            carried_bytes=writes * key_bytes,
            stored_bytes=writes * key_bytes,
            gas=writes * write.gas + reads * signing.store.read_gas(key_bytes, signing.fork),
            state_gas=writes * write.state_gas,
            named_senders=reads,
        )

    def broken_limits(self, signing: Signing, limits: BlockRules) -> dict[str, bool]:
        return signing.store.broken_limits(signing.price.key_bytes, limits)


class KeyAsCode(ContractAccount, KeyStore):
    name = "code"

    def write_gas(self, key_bytes: int, fork: GasRules) -> KeyWrite:
        return KeyWrite(fork.create, fork.create_state + key_bytes * fork.code_byte)

    def read_gas(self, key_bytes: int, fork: GasRules) -> int:
        return fork.cold_account + COPY_WORD_GAS * gas.words(key_bytes)

    def broken_limits(self, key_bytes: int, limits: BlockRules) -> dict[str, bool]:
        return {"code size": key_bytes > limits.max_code_bytes}


class KeyInSlots(ContractAccount, KeyStore):
    name = "slots"

    def write_gas(self, key_bytes: int, fork: GasRules) -> KeyWrite:
        slots = gas.words(key_bytes)
        return KeyWrite(slots * fork.new_slot, slots * fork.new_slot_state)

    def read_gas(self, key_bytes: int, fork: GasRules) -> int:
        return gas.words(key_bytes) * fork.cold_slot
