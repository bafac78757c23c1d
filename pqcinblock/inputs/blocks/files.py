"""Reads files and folders of blocks into memory."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.core.counts import Block
from pqcinblock.core.errors import InputError
from pqcinblock.core.system_files import entries_of
from pqcinblock.inputs.blocks import core_folder
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.blocks.described_txs import read_described
from pqcinblock.inputs.text import is_toml, read_bytes

BLOCK_SUFFIXES = (".bin", ".raw", ".hex", ".json", ".jsonl", ".rlp", ".parquet")
MOST_NOTICES = 5


class Found(NamedTuple):
    blocks: list[Block[Any]]
    notices: list[str]


def add_file(reader: BlockReader, path: Path) -> None:
    if is_toml(path):
        reader.add_blocks(list(read_described(path)), path.name)
    elif core_folder.is_block_file(path):
        for frame in core_folder.frames_of(path):
            reader.add_blocks(core_folder.read_frame(frame), path.name)
    else:
        reader.add(read_bytes(path), path)


def try_file(reader: BlockReader, path: Path) -> str:
    """For an entry of a folder. One that does not claim to hold blocks may fail, with a notice."""
    if not path.is_file():
        return f"Skipped {path}: folders inside a folder are not read."
    records = reader.records
    try:
        add_file(reader, path)
    except InputError as error:
        claims = path.name.casefold().removesuffix(".gz").endswith(BLOCK_SUFFIXES)
        if claims or core_folder.is_block_file(path) or reader.records > records:
            raise
        return f"Skipped {error}."
    return ""


def files_in(folder: Path) -> list[Path]:
    """Without what Bitcoin Core keeps beside its blocks."""
    entries = entries_of(folder)
    if any(map(core_folder.is_block_file, entries)):
        return [path for path in entries if not core_folder.OWN_ENTRY.fullmatch(path.name)]
    return entries


def shortened(skipped: list[str]) -> list[str]:
    more = len(skipped) - MOST_NOTICES
    return skipped[:MOST_NOTICES] + [f"Skipped {more:,} more files."] * (more > 0)


def read_blocks(paths: Iterable[Path]) -> Found:
    reader, places, skipped = BlockReader(), list(paths), list[str]()
    for place in places:
        if not place.is_dir():
            add_file(reader, place)
            continue
        before = reader.records
        skipped += filter(None, (try_file(reader, path) for path in files_in(place)))
        if reader.records == before:
            raise InputError(
                f"{place}: no block files in this folder. {''.join(skipped[-1:])}".strip()
            )
    if not (blocks := reader.blocks()):
        raise InputError(f"{places[0]}: no block is in it; receipts go beside their block's file")
    return Found(blocks, [*shortened(skipped), *reader.notices()])
