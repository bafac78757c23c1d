"""Gas and the base fee, in integer arithmetic. A transaction's fields may be arrays."""

from typing import NamedTuple

from pqcinblock.core.counts import EthereumCounts
from pqcinblock.simulator.costs import Amount, larger
from pqcinblock.simulator.ethereum.scenario import GasRules, SignatureRules

ZERO_BYTE_GAS, NONZERO_BYTE_GAS = 4, 16  # EIP-2028
MINED_BASE_GAS = 21_000
MINED_FLOOR_GAS = (10, 40)  # EIP-7623, under which the workload's gas was used.
ELASTICITY, BASE_FEE_DENOMINATOR = 2, 8  # EIP-1559
ECRECOVER_GAS = 3000
WORD_BYTES, COPY_WORD_GAS = 32, 3

# EIP-8141: two frames, and one signature that contract code verifies.
FRAME_TX_GAS = 12_000 + 2 * 475 + 100
FRAME_VALUE_GAS, FRAME_FLOOR_BYTE_GAS, FRAME_SECP256K1_GAS = 6000, 64, 2800
FRAME_ACCESS_GAS = 100 + 3000  # Each frame's target: the sender is warm, and the recipient cold.
NATIVE_KEY_GAS, NATIVE_EMPTY_ACCOUNT_GAS = 12_500, 25_000  # EIP-8164

# EIP-8288: a further frame holds a 96-byte triple for each signature, 63 bytes of it zeros.
FRAME_GAS, TRIPLE_FRAME_GAS, TRIPLE_PROOF_GAS = 475, 3000, 30_000
TRIPLE_ZERO_BYTES, TRIPLE_NONZERO_BYTES, MAX_PROOF_BYTES = 63, 33, 1_310_720


class Witness(NamedTuple):
    """What a scheme adds to a transaction. Its bytes look random, so count as non-zero."""

    size_bytes: int = 0
    verify_gas: int = 0
    storage_gas: int = 0
    """Storing or reading a key, apart from any state gas."""
    keeps_ecdsa: bool = False
    triples: int = 0


class Charge(NamedTuple):
    """A transaction's gas, split by cause."""

    base: int
    bytes: int
    verification: int


class KeyWrite(NamedTuple):
    """The gas of storing a key."""

    execution: int
    state: int


def next_base_fee(base_fee: int, gas_used: int, gas_limit: int) -> int:
    target = gas_limit // ELASTICITY
    change = base_fee * abs(gas_used - target) // target // BASE_FEE_DENOMINATOR
    return base_fee + max(1, change) if gas_used > target else base_fee - change


def calldata_gas(tx: EthereumCounts) -> int:
    return ZERO_BYTE_GAS * tx.zero_bytes + NONZERO_BYTE_GAS * tx.nonzero_bytes


def _mined_floor_gas(tx: EthereumCounts) -> int:
    return MINED_FLOOR_GAS[0] * tx.zero_bytes + MINED_FLOOR_GAS[1] * tx.nonzero_bytes


def execution_gas(tx: EthereumCounts) -> Amount:
    """What a mined transaction used beyond base and calldata. A floor price hides it."""
    above_base = tx.gas_used - MINED_BASE_GAS
    return (above_base != _mined_floor_gas(tx)) * larger(0, above_base - calldata_gas(tx))


def fusaka_gas(tx: EthereumCounts) -> int:
    """The gas used, or the floor for a transaction that was mined before there was one."""
    return max(tx.gas_used, MINED_BASE_GAS + _mined_floor_gas(tx))


def tx_gas(
    tx: EthereumCounts, rules: GasRules, pricing: str = "calldata", witness: Witness | None = None
) -> Amount:
    witness = witness or Witness()
    if pricing == "eip-8141":
        fixed: Amount = FRAME_TX_GAS + FRAME_VALUE_GAS * (tx.moves_value > 0)
        if witness.keeps_ecdsa:
            fixed += FRAME_SECP256K1_GAS
        fixed = fixed + FRAME_GAS * (witness.triples > 0) + TRIPLE_PROOF_GAS * witness.triples
        floor_zero = floor_nonzero = FRAME_FLOOR_BYTE_GAS
    else:
        fixed = rules.base + rules.value_transfer * (tx.moves_value > 0)
        floor_zero, floor_nonzero = rules.floor_zero_byte, rules.floor_nonzero_byte
    charged_bytes = 0 if pricing == "free" else witness.size_bytes
    zero_bytes = tx.zero_bytes + TRIPLE_ZERO_BYTES * witness.triples
    nonzero_bytes = tx.nonzero_bytes + TRIPLE_NONZERO_BYTES * witness.triples + charged_bytes
    standard = ZERO_BYTE_GAS * zero_bytes + NONZERO_BYTE_GAS * nonzero_bytes + execution_gas(tx)
    standard += TRIPLE_FRAME_GAS * witness.triples
    if pricing == "eip-8141":
        standard += FRAME_ACCESS_GAS
    floor = floor_zero * zero_bytes + floor_nonzero * nonzero_bytes
    return fixed + larger(standard + witness.verify_gas + witness.storage_gas, floor)


def charge(tx: EthereumCounts, rules: GasRules, pricing: str, witness: Witness) -> Charge:
    """Verification counts only for what it adds above the floor that the bytes set."""
    base = tx_gas(tx, rules, pricing, Witness(keeps_ecdsa=witness.keeps_ecdsa))
    with_bytes = tx_gas(tx, rules, pricing, witness._replace(verify_gas=0, triples=0))
    return Charge(base, with_bytes - base, tx_gas(tx, rules, pricing, witness) - with_bytes)


def words(size_bytes: int) -> int:
    return -(-size_bytes // WORD_BYTES)


def key_write_gas(
    key_bytes: int, rules: GasRules, signature: SignatureRules, is_new_account: Amount = False
) -> KeyWrite:
    if signature.store == "eip-8164":
        return KeyWrite(NATIVE_KEY_GAS + NATIVE_EMPTY_ACCOUNT_GAS * is_new_account, 0)
    if signature.store == "slots":
        gas, state_gas = words(key_bytes) * rules.new_slot, words(key_bytes) * rules.new_slot_state
    else:
        gas, state_gas = rules.create, rules.create_state + key_bytes * rules.code_byte
    return KeyWrite(gas, state_gas) if rules.meters_state else KeyWrite(gas + state_gas, 0)


def key_read_gas(key_bytes: int, rules: GasRules, signature: SignatureRules) -> int:
    if signature.store == "eip-8164":  # Reading it is part of that draft's price for verification.
        return 0
    if signature.store == "slots":
        return words(key_bytes) * rules.cold_slot
    return rules.cold_account + COPY_WORD_GAS * words(key_bytes)
