"""Reads one file of blocks or transactions of either chain, telling its format from its content."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pqcinblock.core.counts import Block
from pqcinblock.core.errors import InputError, shorten
from pqcinblock.inputs.blocks import (
    bitcoin_json,
    bitcoin_wire,
    ethereum_blocks,
    ethereum_dialects,
    workload_tables,
)
from pqcinblock.inputs.table import ZIP_MAGIC, parse_table
from pqcinblock.inputs.text import as_text, json_values, located

TABLE_TRANSACTION = {"block_number", "from_address", "input"}
TABLE_RECEIPT = {"transaction_hash", "gas_used"}
TABLE_BLOCKS = ({"number", "gas_used"}, {"block_number", "gas_used", "block_hash", "timestamp"})
PARQUET_MAGIC = b"PAR1"
FORMATS = (
    "the columns of ethereum-etl or cryo; nor is it a block or a transaction of either chain, "
    "raw, in hex or as JSON (offset 0)"
)
# How such a file begins, and what to do about it.
CONVERT_FIRST = {
    rb"e2\x00{6}": "an era archive; export its blocks with `geth export`",
    rb"\xff\x06\x00\x00sNaPpY|\x64\x00\x00\x00": "a beacon block in SSZ; ask the node for JSON",
    rb"\x28\xb5\x2f\xfd|\xfd7zXZ|BZh[1-9]1AY": "compressed, but not with gzip; unpack it",
    rb"SQLite format 3": "a database; export its transactions as CSV",
    rb"(?s)\s*baseFeePerGas +\d.*parentHash": "the text of `cast block`; add --full --json",
}


@dataclass
class BlockReader:
    """Ethereum's blocks are joined with their receipts at the end, so it spans several files."""

    records: int = 0
    """Blocks, transactions and receipts so far."""
    _whole: list[Block[Any]] = field(default_factory=list)
    _bitcoin: bitcoin_json.Collector = field(default_factory=bitcoin_json.Collector)
    _ethereum: ethereum_blocks.Collector = field(default_factory=ethereum_blocks.Collector)
    _source: str = ""

    def blocks(self) -> list[Block[Any]]:
        return [*self._whole, *self._bitcoin.blocks(), *self._ethereum.blocks()]

    def notices(self) -> Iterator[str]:
        if count := self._ethereum.unmatched_receipts():
            yield f"{count:,} receipts belong to no transaction that was given."
        if count := self._ethereum.unmatched_blocks():
            yield f"{count:,} rows of a blocks table lack transactions, and are not used."

    def add_blocks(self, blocks: list[Block[Any]], source: str) -> None:
        self._whole += [replace(block, source=source) for block in blocks]
        self.records += len(blocks)

    def add(self, data: bytes, path: Path) -> None:
        self._source = path.name
        for start, remedy in CONVERT_FIRST.items():
            if re.match(start, data[:4096]):
                raise InputError(f"{path}: this is {remedy}")
        if data.startswith(PARQUET_MAGIC):
            self._add_parquet(data, path)
        elif data.startswith(ZIP_MAGIC):
            self._add_table(data, path)
        elif (text := as_text(data)) is None:
            self._add_raw(data, str(path))
        elif re.match(r'\s*(\{|\[\s*[\[\]{"]|"(0x)?[0-9a-fA-F]{120})', text):
            values = list(json_values(text, path))
            for number, value in enumerate(values, 1):
                self._add_json(value, f"{path}, record {number}" if len(values) > 1 else str(path))
        elif re.match(r"\s*(0x)?(\s*[0-9a-fA-F]){40}", text):
            self._add_hex(text, str(path))
        else:
            self._add_table(data, path)

    def _add_raw(self, data: bytes, place: str) -> None:
        if data and not data.startswith(bitcoin_wire.MAGICS) and ethereum_dialects.is_rlp(data):
            with located(place):
                for item in ethereum_dialects.from_rlp(data):
                    self._add_record(dict(item), place)
        else:
            self.add_blocks(bitcoin_wire.parse_raw(data, place, self._source), self._source)

    def _add_hex(self, text: str, place: str) -> None:
        digits = re.sub(r"(?m)^\s*0x|\s+", "", text)
        if wrong := re.search(r"[^0-9a-fA-F]", digits):
            raise InputError(
                f"{place}, offset {wrong.start() // 2}: {wrong[0]!r} is not a hex digit"
            )
        if len(digits) % 2:
            raise InputError(
                f"{place}, offset {len(digits) // 2}: cut short in the middle of a byte"
            )
        self._add_raw(bytes.fromhex(digits), place)

    def _add_table(self, data: bytes, path: Path) -> None:
        table = parse_table(data, path, _is_header, FORMATS)
        names = [name for name in table.columns if name]
        table.refuse_summary(table.texts(names[0]))
        if workload_tables.chain_of(table.columns):
            self.add_blocks(workload_tables.blocks_of(table), self._source)
            return
        for line, cells in zip(
            table.lines, zip(*map(table.texts, names), strict=True), strict=True
        ):
            self._add_json(dict(zip(names, cells, strict=True)), f"{path}, line {line}")

    def _add_parquet(self, data: bytes, path: Path) -> None:
        try:
            from pyarrow import ArrowException, parquet
        except ImportError:
            remedy = "install pqcinblock with its [parquet] extra"
            raise InputError(f"{path}: reading Parquet needs PyArrow; {remedy}") from None
        try:
            rows = parquet.read_table(io.BytesIO(data)).to_pylist()
        except (ArrowException, OSError) as error:
            raise InputError(f"{path}: not a readable Parquet file ({shorten(error)})") from error
        for number, row in enumerate(rows, 1):
            as_hex = {
                name: f"0x{cell.hex()}" for name, cell in row.items() if isinstance(cell, bytes)
            }
            self._add_record(row | as_hex, f"{path}, row {number}")

    def _add_json(self, value: Any, place: str) -> None:
        for item in _unwrapped(value, place):
            if isinstance(item, str):
                self._add_hex(item, place)
            elif isinstance(item, dict):
                self._add_record(item, place)
            else:
                raise InputError(f"{place}: {shorten(item)} stands where a block should")

    def _add_record(self, item: dict[str, Any], place: str) -> None:
        ethereum, source, keys = self._ethereum, self._source, item.keys()
        with located(place):
            payload = ethereum_dialects.payload_in(item)
        if "tx" in item:
            self.add_blocks([bitcoin_json.parse_getblock(item, place)], source)
        elif bitcoin_json.is_transaction(item):
            self._bitcoin.add(item, place, source)
        elif payload or "transactions" in item:
            ethereum.add_block(payload or item, place, source)
        elif keys >= TABLE_TRANSACTION:
            ethereum.add_table_transaction(item, place, source)
        elif keys >= {"input", "gas", "nonce"}:
            ethereum.add_loose(item, place, source)
        elif keys >= TABLE_RECEIPT or "transactionHash" in item:
            ethereum.add_receipt(item, place)
        elif any(keys >= columns for columns in TABLE_BLOCKS):
            ethereum.add_table_block(item, place)
        elif "merkle_root" in item:
            raise InputError(
                f"{place}: this is only a Bitcoin block's header; give its transactions"
            )
        else:
            cause = f"not a block, a transaction or a receipt; its keys are {shorten(list(item))}"
            raise InputError(f"{place}, offset 0: {cause}")
        self.records += 1


def _is_header(columns: list[str]) -> bool:
    exports = (TABLE_TRANSACTION, TABLE_RECEIPT, *TABLE_BLOCKS)
    return any(set(columns) >= known for known in exports) or bool(
        workload_tables.chain_of(columns)
    )


def _unwrapped(value: Any, place: str) -> Iterator[Any]:
    """What is inside lists and JSON-RPC envelopes."""
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item, place)
    elif isinstance(value, dict) and value.get("error"):
        raise InputError(f"{place}: the node answered with an error: {shorten(value['error'])}")
    elif isinstance(value, dict) and "result" in value:
        yield from _unwrapped(value["result"], place)
    else:
        yield value
