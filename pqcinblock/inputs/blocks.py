"""Reads block files of either chain, telling their format from their content."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pqcinblock.clutter import entries_of
from pqcinblock.errors import InputError, shorten
from pqcinblock.inputs import bitcoin_blocks
from pqcinblock.inputs.ethereum_blocks import Collector
from pqcinblock.inputs.table import ZIP_MAGIC, parse_table
from pqcinblock.inputs.text import as_text, json_values, read_bytes
from pqcinblock.transactions import BitcoinTx, Block

FOLDER_SUFFIXES = (".bin", ".raw", ".hex", ".json", ".jsonl")
ETL_TRANSACTION = {"block_number", "from_address", "input"}
ETL_RECEIPT = {"transaction_hash", "gas_used"}
FORMATS = (
    "the columns of an ethereum-etl export; nor is it a Bitcoin block (raw, hex, getblock JSON) "
    "or eth_getBlockByNumber JSON (offset 0)"
)


def block_files(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        names = entries_of(path)
        found = [
            p for p in names if p.name.casefold().removesuffix(".gz").endswith(FOLDER_SUFFIXES)
        ]
        if not found:
            raise InputError(
                f"{path}: no block files ({', '.join(FOLDER_SUFFIXES)}) in this folder"
            )
        files += found
    return files


def read_blocks(paths: Iterable[Path]) -> list[Block[Any]]:
    reader, files = BlockReader(), block_files(paths)
    for path in files:
        reader.add(read_bytes(path), path)
    if not (blocks := reader.blocks()):
        raise InputError(f"{files[0]}: no block is in it; receipts go beside their block's file")
    return blocks


@dataclass
class BlockReader:
    _bitcoin: list[Block[BitcoinTx]] = field(default_factory=list)
    _ethereum: Collector = field(default_factory=Collector)

    def blocks(self) -> list[Block[Any]]:
        return [*self._bitcoin, *self._ethereum.blocks()]

    def add(self, data: bytes, path: Path) -> None:
        text = as_text(data)
        if data.startswith(ZIP_MAGIC):
            self._add_table(data, path)
        elif text is None:
            self._bitcoin += bitcoin_blocks.parse_raw(data, str(path))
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
        self._bitcoin += bitcoin_blocks.parse_raw(bytes.fromhex(digits), place)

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
