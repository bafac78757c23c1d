"""The size and weight of a transaction under another signature scheme. Pure arithmetic."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pqcinblock.core.counts import WITNESS_SCALE, BitcoinCounts, Spend, compact_size_bytes
from pqcinblock.core.records import Integers
from pqcinblock.simulator.costs import Amount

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

ONE_INPUT_TWO_OUTPUTS = BitcoinCounts(inputs=1, outputs=2, spends=(Spend(),))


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
    size_bytes: Amount
    weight: Amount
    signatures: Amount
    linked_inputs: Amount


class WitnessSize(NamedTuple):
    total_bytes: Amount
    scheme_bytes: Amount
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


class Shapes:
    """Transactions as arrays, with all of their size that no scheme changes."""

    def __init__(self, txs: Sequence[BitcoinCounts], sharing: str) -> None:
        numbers = _columns([tx[:-1] for tx in txs], len(BitcoinCounts._fields) - 1)
        self.as_mined: Any = BitcoinCounts._make([*numbers, ()])
        places: dict[tuple[Spend, ...], int] = {}
        self._list_of = np.array([places.setdefault(tx.spends, len(places)) for tx in txs], int)
        lists = [(spends, *_signed_and_linked(spends, sharing)) for spends in places]
        sums = [
            (
                *(len(spends), len(linked), sum(spend.signatures for spend in signed)),
                *(sum(map(_data_bytes, each)) for each in (spends, linked)),
            )
            for spends, signed, linked in lists
        ]
        self.spends, self.linked, self.signatures, self.data_bytes, self.linked_data_bytes = (
            _columns(sums, 5)[:, self._list_of]
        )
        kinds: dict[Spend, int] = {}
        signers = [
            (place, kinds.setdefault(spend, len(kinds)), count)
            for place, (_, signed, _) in enumerate(lists)
            for spend, count in Counter(signed).items()
        ]
        self._kinds, self._lists, self._signers = list(kinds), len(lists), _columns(signers, 3)
        counts_bytes = [compact_size_bytes(t.inputs) + compact_size_bytes(t.outputs) for t in txs]
        mined = self.as_mined
        self.stripped_bytes = (
            VERSION_AND_LOCKTIME_BYTES + mined.kept_bytes + np.array(counts_bytes, int)
        )
        self.stripped_bytes += INPUT_BYTES * self.spends
        self.stripped_bytes += OUTPUT_BYTES * (mined.outputs - mined.data_outputs)

    def signed_witnesses(self, signing: Signing) -> WitnessSize:
        """Summed over each transaction's signed inputs."""
        places, kinds, counts = self._signers
        by_kind = _columns([witness_bytes(spend, signing) for spend in self._kinds], 2)
        sums = (np.bincount(places, counts * sizes[kinds], self._lists) for sizes in by_kind)
        return WitnessSize._make(each[self._list_of] for each in sums)


def _columns(rows: Sequence[Sequence[int]], width: int) -> Integers:
    return np.array(rows, dtype=np.int64).reshape(-1, width).T


def _proven_witness_bytes(shapes: Shapes, signing: Signing) -> Amount:
    """The proof covers keys and scripts too. With nothing left, there is no witness at all."""
    data_bytes = shapes.as_mined.kept_witness_bytes + shapes.data_bytes
    if signing.hybrid:
        data_bytes += shapes.signatures * item_bytes(SCHNORR_SIGNATURE_BYTES)
    return (data_bytes > 0) * (MARKER_AND_FLAG_BYTES + shapes.spends + data_bytes)


def all_resigned(shapes: Shapes, signing: Signing) -> TxSize:
    """Signed inputs become the scheme's spends, and spendable outputs its outputs."""
    mined, stripped = shapes.as_mined, shapes.stripped_bytes
    if signing.is_proven:
        witness, scheme = _proven_witness_bytes(shapes, signing), 0
    else:
        witness, scheme = shapes.signed_witnesses(signing)
        witness = witness + MARKER_AND_FLAG_BYTES + mined.kept_witness_bytes
        witness += signing.link_bytes * shapes.linked + shapes.linked_data_bytes
    weight = WITNESS_SCALE * stripped + witness - scheme + np.ceil(scheme / signing.discount)
    return TxSize(
        np.where(shapes.spends, stripped + witness, mined.size_bytes),
        np.where(shapes.spends, weight, mined.weight),
        shapes.signatures,
        shapes.linked,
    )


@lru_cache(maxsize=4096)
def resigned(tx: BitcoinCounts, signing: Signing) -> TxSize:
    sizes = all_resigned(Shapes([tx], signing.sharing), signing)
    return TxSize._make(int(column[0]) for column in sizes)
