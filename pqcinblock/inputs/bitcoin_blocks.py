"""Bitcoin blocks in wire format or as `getblock` JSON. btclib decodes the transactions."""

import io
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from btclib import var_int
from btclib.tx import Tx

from pqcinblock.errors import InputError
from pqcinblock.inputs.bitcoin_spends import classify, first_number, has_annex
from pqcinblock.transactions import WITNESS_SCALE, BitcoinTx, Block, compact_size_bytes

HEADER_BYTES = 80
MIN_TX_BYTES = 60
MAINNET_MAGIC = bytes.fromhex("f9beb4d9")
FRAME_BYTES = 8  # The magic and a length, as in Bitcoin Core's blk files.
OP_RETURN = b"\x6a"
PAY_TO_ANCHOR = bytes.fromhex("51024e73")  # BIP 433


class _StrictStream(io.BytesIO):
    """Refuses to read past the end, so that no declared length is taken on trust."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.length = len(data)

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > self.length - self.tell():
            raise ValueError(f"{size} bytes are due, but the data ends at offset {self.length}")
        return super().read(size)


def _with_length(data: bytes) -> int:
    return compact_size_bytes(len(data)) + len(data)


def _reduce(tx: Tx, size_bytes: int) -> BitcoinTx:
    spends, signatures = [], {False: 0, True: 0}
    witness_bytes = kept_bytes = kept_witness_bytes = 0
    for tx_in in tx.vin:
        stack = tx_in.script_witness.stack
        stack_bytes = compact_size_bytes(len(stack)) + sum(map(_with_length, stack))
        witness_bytes += stack_bytes
        spend, is_schnorr = classify(tx_in.script_sig, stack)
        if spend.signatures and any(tx_in.prev_out.tx_id):
            spends.append(spend)
            signatures[is_schnorr] += spend.signatures
            if is_schnorr and has_annex(stack):
                kept_witness_bytes += _with_length(stack[-1])
        else:
            kept_bytes += 40 + _with_length(tx_in.script_sig)
            kept_witness_bytes += stack_bytes
    has_witness = any(tx_in.script_witness.stack for tx_in in tx.vin)
    stripped_bytes = size_bytes - (2 + witness_bytes if has_witness else 0)
    scripts = [output.script_pub_key.script for output in tx.vout]
    data_scripts = [
        script for script in scripts if script.startswith(OP_RETURN) or script == PAY_TO_ANCHOR
    ]
    return BitcoinTx(
        weight=(WITNESS_SCALE - 1) * stripped_bytes + size_bytes,
        size_bytes=size_bytes,
        inputs=len(tx.vin),
        outputs=len(tx.vout),
        data_outputs=len(data_scripts),
        ecdsa_signatures=signatures[False],
        schnorr_signatures=signatures[True],
        kept_bytes=kept_bytes + sum(8 + _with_length(script) for script in data_scripts),
        kept_witness_bytes=kept_witness_bytes,
        spends=tuple(sorted(spends)),
    )


def _read_tx(stream: _StrictStream) -> tuple[Tx, BitcoinTx]:
    start = stream.tell()
    tx = Tx.parse(stream, check_validity=False)
    if not tx.vin or not tx.vout:
        raise ValueError("it has no inputs or no outputs")
    return tx, _reduce(tx, stream.tell() - start)


def _block(label: str, txs: Sequence[BitcoinTx]) -> Block[BitcoinTx]:
    size_bytes = HEADER_BYTES + compact_size_bytes(len(txs)) + sum(tx.size_bytes for tx in txs)
    return Block("bitcoin", label, size_bytes, txs)


def _label(header: bytes, coinbase: Tx) -> str:
    """The height that BIP 34 puts in the coinbase, or else the block's hash."""
    height = first_number(coinbase.vin[0].script_sig)
    if int.from_bytes(header[:4], "little") > 1 and height is not None:
        return str(height)
    return sha256(sha256(header).digest()).digest()[::-1].hex()


def parse_raw(data: bytes, source: str) -> list[Block[BitcoinTx]]:
    """One block, or several end to end."""
    stream, blocks = _StrictStream(data), []
    while (offset := stream.tell()) < len(data):
        what = "the header"
        try:
            if data.startswith(MAINNET_MAGIC, offset):
                stream.read(FRAME_BYTES)
            header = stream.read(HEADER_BYTES)
            offset, what = stream.tell(), "the transaction count"
            count = var_int.parse(stream)
            if not 0 < count <= (len(data) - offset) // MIN_TX_BYTES:
                raise ValueError(f"{count} transactions cannot be in {len(data) - offset} bytes")
            txs, label = [], ""
            for index in range(count):
                offset, what = stream.tell(), f"transaction {index + 1} of {count}"
                tx, reduced = _read_tx(stream)
                if index == 0 and any(tx.vin[0].prev_out.tx_id):
                    raise ValueError("a block begins with a coinbase")
                label = label or _label(header, tx)
                txs.append(reduced)
        except (ValueError, RuntimeError) as error:  # btclib's errors derive from these.
            raise InputError(
                f"{source}, offset {offset}: cut short, or not a Bitcoin block ({what}: {error})"
            ) from error
        blocks.append(_block(label, txs))
    return blocks


def parse_getblock(block: Mapping[str, Any], source: str) -> Block[BitcoinTx]:
    txs = []
    for index, entry in enumerate(block["tx"] if isinstance(block["tx"], list) else []):
        if not isinstance(entry, dict) or not isinstance(entry.get("hex"), str):
            raise InputError(f"{source}: transaction {index} has no hex; use `getblock HASH 2`")
        try:
            stream = _StrictStream(bytes.fromhex(entry["hex"]))
            txs.append(_read_tx(stream)[1])
            if stream.tell() != stream.length:
                raise ValueError(f"bytes follow its end at offset {stream.tell()}")
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{source}: transaction {index} is not valid ({error})") from error
    if not txs or block.get("nTx", len(txs)) != len(txs):
        raise InputError(f"{source}: 'tx' lists {len(txs)} transactions, which is not the block's")
    return _block(str(block.get("height", block.get("hash", source))), txs)
