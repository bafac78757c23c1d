"""Bitcoin's transactions and blocks in wire format.

Only lengths and shapes are needed. A library's object for each field takes several times as long.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from pqcinblock.core.counts import WITNESS_SCALE, BitcoinCounts, Block, compact_size_bytes
from pqcinblock.core.errors import InputError
from pqcinblock.inputs.blocks.bitcoin_spends import classify, first_number, has_annex, revealed_key

HEADER_BYTES, MIN_TX_BYTES = 80, 60
NO_TX = bytes(32)
OP_RETURN = b"\x6a"
PAY_TO_ANCHOR = bytes.fromhex("51024e73")  # BIP 433
# Bitcoin Core puts a network's magic and a length before each block of its blk files.
FRAME_BYTES = 8
MAGICS = tuple(map(bytes.fromhex, ("f9beb4d9", "0b110907", "1c163f28", "0a03cf40", "fabfb5da")))


class RawTx(NamedTuple):
    is_coinbase: bool
    scripts: Sequence[bytes]
    witnesses: Sequence[Sequence[bytes]]
    """Like `scripts`, one for each input."""
    outputs: Sequence[bytes]


def _with_length(data: bytes) -> int:
    return compact_size_bytes(len(data)) + len(data)


def _total_bytes(items: Sequence[bytes]) -> int:
    """A count, then each item with its length."""
    lengths = list(map(len, items))
    if not lengths or (max(lengths) < 253 and len(lengths) < 253):
        return 1 + len(lengths) + sum(lengths)
    return compact_size_bytes(len(lengths)) + sum(lengths) + sum(map(compact_size_bytes, lengths))


def reduce_tx(tx: RawTx) -> BitcoinCounts:
    spends, keys = [], set()
    ecdsa = schnorr = witness_bytes = kept_bytes = kept_witness_bytes = 0
    for script, stack in zip(tx.scripts, tx.witnesses, strict=True):
        stack_bytes = _total_bytes(stack)
        witness_bytes += stack_bytes
        spend, is_schnorr = classify(script, stack)
        if tx.is_coinbase or not spend.signatures:
            kept_bytes += 40 + _with_length(script)
            kept_witness_bytes += stack_bytes
            continue
        if len(tx.scripts) > 1 and (key := revealed_key(script, stack)):
            spend = spend._replace(repeats_key=1) if key in keys else spend
            keys.add(key)
        spends.append(spend)
        if not is_schnorr:
            ecdsa += spend.signatures
        else:
            schnorr += spend.signatures
            kept_witness_bytes += _with_length(stack[-1]) if has_annex(stack) else 0
    stripped_bytes = 8 + 40 * len(tx.scripts) + 8 * len(tx.outputs)
    stripped_bytes += _total_bytes(tx.scripts) + _total_bytes(tx.outputs)
    size_bytes = stripped_bytes + (2 + witness_bytes if any(tx.witnesses) else 0)
    keyless = [each for each in tx.outputs if each[:1] == OP_RETURN or each == PAY_TO_ANCHOR]
    return BitcoinCounts(
        weight=(WITNESS_SCALE - 1) * stripped_bytes + size_bytes,
        size_bytes=size_bytes,
        inputs=len(tx.scripts),
        outputs=len(tx.outputs),
        data_outputs=len(keyless),
        ecdsa_signatures=ecdsa,
        schnorr_signatures=schnorr,
        kept_bytes=kept_bytes + sum(8 + _with_length(each) for each in keyless),
        kept_witness_bytes=kept_witness_bytes,
        spends=tuple(sorted(spends)),
    )


def read_count(data: bytes, at: int) -> tuple[int, int]:
    """A CompactSize, and the offset after it."""
    if (first := data[at]) < 253:
        return first, at + 1
    end = at + 1 + (1 << (first - 252))
    return int.from_bytes(data[at + 1 : end], "little"), end


def _read_items(data: bytes, at: int, before: int, after: int) -> tuple[list[bytes], int]:
    """A count, then that many scripts, each between fields of fixed length."""
    count, at = read_count(data, at)
    if count * (before + 1 + after) > len(data) - at:
        raise IndexError
    items = []
    for _ in range(count):
        at += before
        if (length := data[at]) < 253:
            at += 1
        else:
            length, at = read_count(data, at)
        items.append(data[at : at + length])
        at += length + after
    return items, at


def read_tx(data: bytes, start: int) -> tuple[RawTx, int]:
    """The transaction, and the offset after it. Raises ValueError with the cause."""
    try:
        has_witness = data[start + 4 : start + 6] == b"\0\1"
        at = start + 4 + 2 * has_witness
        first_input = read_count(data, at)[1]
        scripts, at = _read_items(data, at, 36, 4)
        outputs, at = _read_items(data, at, 8, 0)
        witnesses: list[Sequence[bytes]] = [()] * len(scripts)
        for index in range(len(scripts) if has_witness else 0):
            witnesses[index], at = _read_items(data, at, 0, 0)
        data[at + 3]  # The last byte of the lock time.
    except IndexError:
        raise ValueError(f"more is due, but the data ends at offset {len(data)}") from None
    if not scripts or not outputs:
        raise ValueError("it has no inputs or no outputs")
    return RawTx(data.startswith(NO_TX, first_input), scripts, witnesses, outputs), at + 4


def block_of(label: str, txs: Sequence[BitcoinCounts], assumed: str = "") -> Block[BitcoinCounts]:
    size_bytes = HEADER_BYTES + compact_size_bytes(len(txs)) + sum(tx.size_bytes for tx in txs)
    return Block("bitcoin", label, size_bytes, txs, assumed)


def loose(label: str, txs: Sequence[BitcoinCounts], assumed: str = "") -> Block[BitcoinCounts]:
    return Block("bitcoin", label, sum(tx.size_bytes for tx in txs), txs, assumed, is_loose=True)


def height_of(header: bytes, coinbase_script: bytes) -> int | None:
    """As BIP 34 puts it in the coinbase."""
    return first_number(coinbase_script) if int.from_bytes(header[:4], "little") > 1 else None


def _label(header: bytes, coinbase: RawTx) -> str:
    if (height := height_of(header, coinbase.scripts[0])) is not None:
        return str(height)
    return sha256(sha256(header).digest()).digest()[::-1].hex()


def frame_length(head: bytes, following: bytes) -> int | None:
    """The block's length, if `head` is a frame. `following` is what would come after that block.

    A private signet has its own magic, which shows by coming again.
    """
    length = int.from_bytes(head[4:FRAME_BYTES], "little")
    is_repeated = length > HEADER_BYTES and following in (head[:4], bytes(4))
    return length if head[:4] in MAGICS or is_repeated else None


def _blocks(data: bytes, source: str) -> Iterator[Block[BitcoinCounts]]:
    at, magic = 0, None
    while at < len(data):
        offset, what, head = at, "the header", data[at : at + FRAME_BYTES]
        if magic and not any(head):  # Bitcoin Core sets zeros aside for the blocks to come.
            return
        try:
            end = at + FRAME_BYTES + int.from_bytes(head[4:], "little")
            if head[:4] == magic or frame_length(
                head, data[end : end + 4] if end != len(data) else head[:4]
            ):
                at, magic = at + FRAME_BYTES, head[:4]
            header, at = data[at : at + HEADER_BYTES], at + HEADER_BYTES
            if at >= len(data):
                raise ValueError(f"the data ends at offset {len(data)}")
            offset, what = at, "the transaction count"
            count, at = read_count(data, at)
            if not 0 < count <= (len(data) - offset) // MIN_TX_BYTES:
                raise ValueError(f"{count} transactions cannot be in {len(data) - offset} bytes")
            txs: list[BitcoinCounts] = []
            label = what = ""
            for _ in range(count):
                offset = at
                tx, at = read_tx(data, at)
                if not txs and not tx.is_coinbase:
                    raise ValueError("a block begins with a coinbase")
                label = label or _label(header, tx)
                txs.append(reduce_tx(tx))
        except ValueError as error:
            what = what or f"transaction {len(txs) + 1} of {count}"
            raise InputError(
                f"{source}, offset {offset}: cut short, or not a Bitcoin block ({what}: {error})"
            ) from error
        yield block_of(label, txs)


def _loose_txs(data: bytes) -> list[BitcoinCounts]:
    """Empty unless the data is whole transactions and nothing else."""
    txs, at = [], 0
    while at < len(data):
        try:
            tx, at = read_tx(data, at)
        except ValueError:
            return []
        txs.append(reduce_tx(tx))
    return txs


def parse_raw(data: bytes, source: str, label: str) -> list[Block[BitcoinCounts]]:
    """Blocks end to end; or else transactions, which get the label."""
    try:
        return list(_blocks(data, source))
    except InputError:
        if txs := _loose_txs(data):
            return [loose(label, txs)]
        raise
