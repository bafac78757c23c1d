"""Reads block files of either chain, telling their format from their content."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.clutter import entries_of
from pqcinblock.errors import InputError, shorten
from pqcinblock.inputs import bitcoin_blocks
from pqcinblock.inputs.ethereum_blocks import Collector
from pqcinblock.inputs.table import ZIP_MAGIC, parse_table
from pqcinblock.inputs.text import as_text, json_values, read_bytes
from pqcinblock.transactions import BitcoinTx, Block

BLOCK_SUFFIXES = (".bin", ".raw", ".hex", ".json", ".jsonl")
MOST_NOTICES = 5
ETL_TRANSACTION = {"block_number", "from_address", "input"}
ETL_RECEIPT = {"transaction_hash", "gas_used"}
FORMATS = (
    "the columns of an ethereum-etl export; nor is it a Bitcoin block (raw, hex, getblock JSON) "
    "or eth_getBlockByNumber JSON (offset 0)"
)


class Found(NamedTuple):
    blocks: list[Block[Any]]
    notices: list[str]


def read_blocks(paths: Iterable[Path]) -> Found:
    reader, places, notices = BlockReader(), list(paths), []
    for place in places:
        if place.is_dir():
            notices += _add_folder(reader, place)
        else:
            reader.add(read_bytes(place), place)
    if not (blocks := reader.blocks()):
        raise InputError(f"{places[0]}: no block is in it; receipts go beside their block's file")
    return Found(blocks, notices + reader.notices())


def _add_folder(reader: "BlockReader", folder: Path) -> list[str]:
    """Every file is tried. One that does not claim to hold blocks may fail, with a notice."""
    skipped, before = [], reader.records
    for path in entries_of(folder):
        if not path.is_file():
            skipped.append(f"Skipped {path}: folders inside a folder are not read.")
            continue
        records = reader.records
        try:
            reader.add(read_bytes(path), path)
        except InputError as error:
            claims = path.name.casefold().removesuffix(".gz").endswith(BLOCK_SUFFIXES)
            if claims or reader.records > records:
                raise
            skipped.append(f"Skipped {error}.")
    if reader.records == before:
        raise InputError(f"{folder}: no block files in this folder. {''.join(skipped[:1])}".strip())
    if len(skipped) > MOST_NOTICES:
        more = len(skipped) - MOST_NOTICES
        skipped[MOST_NOTICES:] = [f"Skipped {more:,} more entries of {folder}."]
    return skipped


@dataclass
class BlockReader:
    records: int = 0
    """Blocks, transactions and receipts so far."""
    _bitcoin: list[Block[BitcoinTx]] = field(default_factory=list)
    _ethereum: Collector = field(default_factory=Collector)

    def blocks(self) -> list[Block[Any]]:
        return [*self._bitcoin, *self._ethereum.blocks()]

    def notices(self) -> list[str]:
        count = self._ethereum.unmatched_receipts()
        return [f"{count:,} receipts belong to no transaction that was given."] if count else []

    def _add_raw(self, data: bytes, place: str) -> None:
        self._bitcoin += bitcoin_blocks.parse_raw(data, place)
        self.records += 1

    def add(self, data: bytes, path: Path) -> None:
        text = as_text(data)
        if data.startswith(ZIP_MAGIC):
            self._add_table(data, path)
        elif text is None:
            self._add_raw(data, str(path))
        elif re.match(r'\s*(\{|\[\s*[\[\]{"]|"(0x)?[0-9a-fA-F]{160})', text):
            values = list(json_values(text, path))
            for number, value in enumerate(values, 1):
                place = f"{path}, record {number}" if len(values) > 1 else str(path)
                self._add_json(value, place)
        elif re.match(r"\s*(0x)?(\s*[0-9a-fA-F]){40}", text):
            self._add_hex(text, str(path))
        else:
            self._add_table(data, path)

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
        table = parse_table(data, path, _is_etl_header, FORMATS)
        names = [name for name in table.columns if name]
        for line, cells in zip(
            table.lines, zip(*map(table.texts, names), strict=True), strict=True
        ):
            self._add_json(dict(zip(names, cells, strict=True)), f"{path}, line {line}")

    def _add_json(self, value: Any, place: str) -> None:
        for item in _unwrapped(value, place):
            if isinstance(item, str):
                self._add_hex(item, place)
            elif not isinstance(item, dict):
                raise InputError(f"{place}: {shorten(item)} stands where a block should")
            elif "tx" in item:
                self._bitcoin.append(bitcoin_blocks.parse_getblock(item, place))
            elif "transactions" in item:
                self._ethereum.add_block(item, place)
            elif item.keys() >= ETL_TRANSACTION:
                self._ethereum.add_etl_transaction(item, place)
            elif item.keys() >= ETL_RECEIPT or "transactionHash" in item:
                self._ethereum.add_receipt(item, place)
            else:
                cause = (
                    f"not a block, a transaction or a receipt; its keys are {shorten(list(item))}"
                )
                raise InputError(f"{place}, offset 0: {cause}")
            self.records += 1


def _is_etl_header(columns: list[str]) -> bool:
    return set(columns) >= ETL_TRANSACTION or set(columns) >= ETL_RECEIPT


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
