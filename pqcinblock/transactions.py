"""Real transactions, reduced to what decides their cost under another signature scheme."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Spend(NamedTuple):
    """One signed Bitcoin input. The defaults describe a spend by a single key."""

    signatures: int = 1
    keys: int = 1
    opcode_bytes: int = 1
    """The script's bytes besides its key pushes; data such as an inscription is here."""
    other_items: int = 0
    other_item_bytes: int = 0
    """Stack items that are not signatures, with their length prefixes."""


class BitcoinTx(NamedTuple):
    weight: int
    size_bytes: int
    inputs: int
    outputs: int
    data_outputs: int
    ecdsa_signatures: int
    schnorr_signatures: int
    kept_bytes: int
    """Non-witness bytes that no scheme changes: data outputs and inputs without a signature."""
    kept_witness_bytes: int
    spends: tuple[Spend, ...]


class EthereumTx(NamedTuple):
    gas_used: int
    size_bytes: int
    signature_bytes: int
    zero_bytes: int
    nonzero_bytes: int
    authorisations: int
    moves_value: int
    is_new_account: int
    is_first_of_sender: int
    """Within its block."""


@dataclass(frozen=True)
class BitcoinBlock:
    label: str
    size_bytes: int
    weight: int
    txs: Sequence[BitcoinTx]


@dataclass(frozen=True)
class EthereumBlock:
    label: str
    size_bytes: int
    txs: Sequence[EthereumTx]
    assumed: str = ""
    """What the file did not say, and what stands in for it."""


def compact_size_bytes(value: int) -> int:
    """Length of Bitcoin's CompactSize encoding of a count."""
    if value < 253:
        return 1
    if value < 1 << 16:
        return 3
    return 5 if value < 1 << 32 else 9
