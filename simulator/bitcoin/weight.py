"""The size and weight of a transaction under another signature scheme. Pure arithmetic."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pqcinblock.transactions import BitcoinTx, Spend, compact_size_bytes

WITNESS_SCALE = 4  # BIP 141
VERSION_AND_LOCKTIME_BYTES = 8
MARKER_AND_FLAG_BYTES = 2  # BIP 144
INPUT_BYTES = 41  # Outpoint, empty script, sequence.
OUTPUT_BYTES = 43  # Value and a 34-byte script, for P2MR as for P2TR.
PROGRAM_BYTES = 32
SCHNORR_KEY_BYTES, SCHNORR_SIGNATURE_BYTES = 32, 64  # BIP 340

MAX_ELEMENT_BYTES = 520  # BIP 141 and 342
MAX_STANDARD_WEIGHT = 400_000  # Bitcoin Core's policy/policy.h
MAX_MESSAGE_BYTES = 4_000_000  # Bitcoin Core's net.h

ONE_INPUT_TWO_OUTPUTS = BitcoinTx(0, 0, 1, 2, 0, 0, 0, 0, 0, (Spend(),))


@dataclass(frozen=True)
class Signing:
    """A scheme and the way it is spent. Without a `depth`, the output commits to the key."""

    key_bytes: int
    signature_bytes: int
    depth: int | None = 1
    hybrid: bool = False
    discount: float = 1.0


class Cost(NamedTuple):
    size_bytes: int
    weight: int


def push_bytes(length: int) -> int:
    """Data inside a script, with its push opcode. This is not CompactSize."""
    if length <= 75:
        return 1 + length
    if length <= 0xFF:
        return 2 + length
    return (3 if length <= 0xFFFF else 5) + length


def item_bytes(length: int) -> int:
    return compact_size_bytes(length) + length


@lru_cache(maxsize=4096)
def witness_bytes(spend: Spend, signing: Signing) -> tuple[int, int]:
    """One input's witness, and how much of it is the scheme's own keys and signatures."""
    signatures = [signing.signature_bytes] * spend.signatures
    scheme_bytes = sum(signatures) + spend.keys * signing.key_bytes
    if signing.hybrid:
        signatures += [SCHNORR_SIGNATURE_BYTES] * spend.signatures
    if signing.depth is None and spend == Spend():
        keys = [signing.key_bytes, *[SCHNORR_KEY_BYTES] * signing.hybrid]
        if sum(keys) <= PROGRAM_BYTES:  # The output holds the key itself, as in Taproot.
            keys, scheme_bytes = [], signing.signature_bytes
        items = signatures + keys
    else:
        # A hybrid's second key needs its own opcode.
        key_bytes = push_bytes(signing.key_bytes) + signing.hybrid * (
            push_bytes(SCHNORR_KEY_BYTES) + 1
        )
        items = [*signatures, spend.keys * key_bytes + spend.opcode_bytes]
        if signing.depth is not None:
            items.append(1 + 32 * signing.depth)  # BIP 360's control block.
    total = compact_size_bytes(len(items) + spend.other_items) + sum(map(item_bytes, items))
    return total + spend.other_item_bytes, scheme_bytes


def resigned(tx: BitcoinTx, signing: Signing) -> Cost:
    """Signed inputs become the scheme's spends, and spendable outputs its outputs."""
    if not tx.spends:
        return Cost(tx.size_bytes, tx.weight)
    stripped = VERSION_AND_LOCKTIME_BYTES + tx.kept_bytes
    stripped += compact_size_bytes(tx.inputs) + INPUT_BYTES * len(tx.spends)
    stripped += compact_size_bytes(tx.outputs) + OUTPUT_BYTES * (tx.outputs - tx.data_outputs)
    witness, scheme = MARKER_AND_FLAG_BYTES + tx.kept_witness_bytes, 0
    for spend in tx.spends:
        spend_bytes, scheme_bytes = witness_bytes(spend, signing)
        witness, scheme = witness + spend_bytes, scheme + scheme_bytes
    weight = WITNESS_SCALE * stripped + witness - scheme + math.ceil(scheme / signing.discount)
    return Cost(stripped + witness, weight)
