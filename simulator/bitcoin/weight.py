"""The size and weight of a transaction under another signature scheme. Pure arithmetic."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pqcinblock.transactions import WITNESS_SCALE, BitcoinTx, Spend, compact_size_bytes

HEADER_BYTES = 80
COINBASE_BYTES = 270  # As in block 866,342.
VERSION_AND_LOCKTIME_BYTES = 8
MARKER_AND_FLAG_BYTES = 2  # BIP 144
INPUT_BYTES = 41  # Outpoint, empty script, sequence.
OUTPUT_BYTES = 43  # Value and a 34-byte script, for P2MR as for P2TR.
PROGRAM_BYTES = 32
SCHNORR_KEY_BYTES, SCHNORR_SIGNATURE_BYTES = 32, 64  # BIP 340

MAX_ELEMENT_BYTES = 520  # BIP 141 and 342
MAX_STANDARD_WEIGHT, MAX_STANDARD_ITEM_BYTES = 400_000, 80  # Bitcoin Core's policy/policy.h
MAX_MESSAGE_BYTES = 4_000_000  # Bitcoin Core's net.h

FREE_BUDGET_BYTES = CHECK_COST_BYTES = 50  # BIP 342

ONE_INPUT_TWO_OUTPUTS = BitcoinTx(inputs=1, outputs=2, spends=(Spend(),))


@dataclass(frozen=True)
class Signing:
    """A scheme and the way it is spent. Without a `depth`, the output commits to the key."""

    key_bytes: int
    signature_bytes: int
    depth: int | None = 1
    hybrid: bool = False
    discount: float = 1.0
    sharing: str = "none"
    link_bytes: int = 1
    check_cost: int = CHECK_COST_BYTES
    is_proven: bool = False


class TxSize(NamedTuple):
    size_bytes: int
    weight: int
    signatures: int = 0
    linked_inputs: int = 0


class WitnessSize(NamedTuple):
    total_bytes: int
    scheme_bytes: int
    """The scheme's own keys and signatures, which a discount applies to."""


def push_bytes(length: int) -> int:
    """Data inside a script, with its push opcode. This is not CompactSize."""
    if length <= 75:
        return 1 + length
    if length <= 0xFF:
        return 2 + length
    if length <= 0xFFFF:
        return 3 + length
    return 5 + length


def item_bytes(length: int) -> int:
    return compact_size_bytes(length) + length


@lru_cache(maxsize=4096)
def witness_bytes(spend: Spend, signing: Signing) -> WitnessSize:
    signatures = [signing.signature_bytes] * spend.signatures
    scheme_bytes = sum(signatures) + spend.keys * signing.key_bytes
    if signing.hybrid:
        signatures += [SCHNORR_SIGNATURE_BYTES] * spend.signatures
    if signing.depth is None and spend._replace(repeats_key=0) == Spend():
        keys = [signing.key_bytes, SCHNORR_KEY_BYTES] if signing.hybrid else [signing.key_bytes]
        if sum(keys) <= PROGRAM_BYTES:  # The output holds the key itself, as in Taproot.
            keys, scheme_bytes = [], signing.signature_bytes
        items = signatures + keys
    else:
        key_bytes = push_bytes(signing.key_bytes)
        if signing.hybrid:
            key_bytes += push_bytes(SCHNORR_KEY_BYTES) + 1  # The second key has its own opcode.
        items = [*signatures, spend.keys * key_bytes + spend.opcode_bytes]
        if signing.depth is not None:
            items.append(1 + 32 * signing.depth)  # BIP 360's control block.
    total = compact_size_bytes(len(items) + spend.other_items) + sum(map(item_bytes, items))
    total += spend.other_item_bytes
    padding = max(0, spend.signatures * signing.check_cost - FREE_BUDGET_BYTES - total)
    return WitnessSize(total + padding, scheme_bytes + padding * (signing.discount > 1))


def _data_bytes(spend: Spend) -> int:
    """What a spend holds besides its keys and signatures, such as an inscription."""
    return spend.other_item_bytes + max(0, spend.opcode_bytes - 1)


def _signed_and_linked(spends: tuple[Spend, ...], sharing: str) -> tuple[list[Spend], list[Spend]]:
    """A linked input has no signature; another input's covers it."""
    if sharing == "same-key":
        return [s for s in spends if not s.repeats_key], [s for s in spends if s.repeats_key]
    ordered = sorted(spends, reverse=True)  # The one that needs the most signatures signs.
    return (ordered[:1], ordered[1:]) if sharing == "transaction" else (ordered, [])


def _proven_witness_bytes(tx: BitcoinTx, signed: list[Spend], signing: Signing) -> int:
    """The proof covers keys and scripts too. With nothing left, there is no witness at all."""
    data_bytes = tx.kept_witness_bytes + sum(map(_data_bytes, tx.spends))
    if signing.hybrid:
        data_bytes += sum(s.signatures for s in signed) * item_bytes(SCHNORR_SIGNATURE_BYTES)
    return data_bytes and MARKER_AND_FLAG_BYTES + len(tx.spends) + data_bytes


def resigned(tx: BitcoinTx, signing: Signing) -> TxSize:
    """Signed inputs become the scheme's spends, and spendable outputs its outputs."""
    if not tx.spends:
        return TxSize(tx.size_bytes, tx.weight)
    stripped = VERSION_AND_LOCKTIME_BYTES + tx.kept_bytes
    stripped += compact_size_bytes(tx.inputs) + INPUT_BYTES * len(tx.spends)
    stripped += compact_size_bytes(tx.outputs) + OUTPUT_BYTES * (tx.outputs - tx.data_outputs)
    signed, linked = _signed_and_linked(tx.spends, signing.sharing)
    if signing.is_proven:
        witness, scheme = _proven_witness_bytes(tx, signed, signing), 0
    else:
        witness, scheme = MARKER_AND_FLAG_BYTES + tx.kept_witness_bytes, 0
        for spend, alike in itertools.groupby(signed):
            own, count = witness_bytes(spend, signing), len(list(alike))
            witness, scheme = witness + count * own.total_bytes, scheme + count * own.scheme_bytes
        witness += sum(signing.link_bytes + _data_bytes(spend) for spend in linked)
    weight = WITNESS_SCALE * stripped + witness - scheme + math.ceil(scheme / signing.discount)
    return TxSize(stripped + witness, weight, sum(s.signatures for s in signed), len(linked))
