"""A Bitcoin transaction, and its bytes on the wire (BIP 144).

With btclib, reading blocks takes 1.7 times as long, so it serves only to test this module.
"""

from hashlib import sha256
from typing import NamedTuple

from pqcinblock.core.counts import WITNESS_SCALE

NO_TXID = bytes(32)
SEGWIT_MARKER = b"\0\1"
# A CompactSize that starts with one of these bytes has its value in this many more.
COMPACT_SIZE_WIDTHS = {0xFD: 2, 0xFE: 4, 0xFF: 8}


class Input(NamedTuple):
    txid: bytes
    """Of the spent output, as on the wire. Explorers show it reversed."""
    output_index: int
    script: bytes
    sequence: int
    witness: tuple[bytes, ...] = ()

    @property
    def outpoint(self) -> bytes:
        return self.txid + little(self.output_index, 4)


class Output(NamedTuple):
    value_sat: int
    script: bytes

    def serialise(self) -> bytes:
        return little(self.value_sat, 8) + with_length(self.script)


class Transaction(NamedTuple):
    version: int
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    lock_time: int

    @property
    def is_coinbase(self) -> bool:
        return self.inputs[0].txid == NO_TXID

    @property
    def has_witness(self) -> bool:
        return any(each.witness for each in self.inputs)

    @property
    def stripped(self) -> "Transaction":
        return self._replace(inputs=tuple(each._replace(witness=()) for each in self.inputs))

    @property
    def txid(self) -> bytes:
        return double_sha256(self.stripped.serialise())

    @property
    def weight(self) -> int:
        return (WITNESS_SCALE - 1) * len(self.stripped.serialise()) + len(self.serialise())

    def serialise(self) -> bytes:
        parts = [little(self.version, 4), SEGWIT_MARKER if self.has_witness else b""]
        parts.append(compact_size(len(self.inputs)))
        for spent in self.inputs:
            parts += [spent.outpoint, with_length(spent.script), little(spent.sequence, 4)]
        parts += [compact_size(len(self.outputs)), *(each.serialise() for each in self.outputs)]
        if self.has_witness:
            for spent in self.inputs:
                parts += [compact_size(len(spent.witness)), *map(with_length, spent.witness)]
        return b"".join([*parts, little(self.lock_time, 4)])


def double_sha256(data: bytes) -> bytes:
    return sha256(sha256(data).digest()).digest()


def little(value: int, width: int) -> bytes:
    return value.to_bytes(width, "little")


def compact_size(value: int) -> bytes:
    if value < 0xFD:
        return bytes([value])
    first = next(first for first, width in COMPACT_SIZE_WIDTHS.items() if value < 256**width)
    return bytes([first]) + little(value, COMPACT_SIZE_WIDTHS[first])


def with_length(item: bytes) -> bytes:
    return compact_size(len(item)) + item


class Wire:
    """Reads fields one after another. It raises ValueError where the data ends too soon."""

    def __init__(self, data: bytes, offset: int = 0) -> None:
        self.data, self.offset = data, offset

    @property
    def bytes_left(self) -> int:
        return len(self.data) - self.offset

    def take(self, length: int) -> bytes:
        start = self.offset
        self.offset += length
        if self.offset > len(self.data):
            raise ValueError(f"more is due, but the data ends at offset {len(self.data)}")
        return self.data[start : self.offset]

    def integer(self, width: int) -> int:
        return int.from_bytes(self.take(width), "little")

    def compact_size(self) -> int:
        (first,) = self.take(1)
        return first if first < 0xFD else self.integer(COMPACT_SIZE_WIDTHS[first])

    def item(self) -> bytes:
        return self.take(self.compact_size())

    def transaction(self) -> Transaction:
        version = self.integer(4)
        has_witness = self.data.startswith(SEGWIT_MARKER, self.offset)
        if has_witness:
            self.take(len(SEGWIT_MARKER))
        spent = [
            (self.take(32), self.integer(4), self.item(), self.integer(4))
            for _ in range(self.compact_size())
        ]
        outputs = [Output(self.integer(8), self.item()) for _ in range(self.compact_size())]
        inputs = [Input(*fields, self._stack() if has_witness else ()) for fields in spent]
        if not inputs or not outputs:
            raise ValueError("it has no inputs or no outputs")
        return Transaction(version, tuple(inputs), tuple(outputs), self.integer(4))

    def _stack(self) -> tuple[bytes, ...]:
        return tuple([self.item() for _ in range(self.compact_size())])


def parse(data: bytes) -> Transaction:
    wire = Wire(data)
    tx = wire.transaction()
    if wire.bytes_left:
        raise ValueError(f"bytes follow its end at offset {wire.offset}")
    return tx
