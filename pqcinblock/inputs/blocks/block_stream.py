"""Cuts any number of block files into pieces that can each be read alone."""

import hashlib
import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.core.counts import Block
from pqcinblock.core.errors import InputError
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.blocks.file_formats import bitcoin_core
from pqcinblock.inputs.blocks.files import files_in, try_file
from pqcinblock.inputs.input_file import InputFile

SELF_CONTAINED = (".bin", ".raw", ".hex", ".rlp")


class Files(NamedTuple):
    """Those with the same numbers in their names, such as a block and its receipts."""

    paths: tuple[Path, ...]
    named: frozenset[Path]
    """Those that the user named, as against a folder's entries."""


Piece = bitcoin_core.Frame | Files


def parse_heights(text: str) -> range:
    if not (found := re.fullmatch(r"(\d*)\s*[:-]\s*(\d*)", text.strip())):
        raise InputError(f"--heights {text}: write it as FIRST:LAST, such as 800000:850000")
    return range(int(found[1] or 0), int(found[2] or 1 << 62) + 1)


def pieces_of(places: Sequence[Path], heights: range | None) -> Iterator[Piece]:
    """Only Bitcoin Core's blocks show their height before they are read."""
    groups: dict[object, list[Path]] = defaultdict(list)
    entries = (files_in(place) if place.is_dir() else [place] for place in places)
    for path in chain.from_iterable(entries):
        if bitcoin_core.is_block_file(path):
            frames = bitcoin_core.frames_of(path)
            yield from (f for f in frames if not heights or (f.height or 0) in heights)
        elif path.name.casefold().removesuffix(".gz").endswith(SELF_CONTAINED):
            groups[path].append(path)
        else:
            groups[tuple(re.findall(r"\d+", path.name))].append(path)
    named = set(places)
    yield from (Files(tuple(paths), frozenset(named & set(paths))) for paths in groups.values())


def sampled(pieces: Iterable[Piece], count: int, seed: int) -> list[Piece]:
    """Bitcoin Core's blocks are drawn by height, so that any node's folder gives the same."""

    def lot(piece: Piece) -> bytes:
        name = piece.paths[0].name if isinstance(piece, Files) else piece.height or piece.offset
        return hashlib.sha256(f"{seed} {name}".encode()).digest()

    return heapq.nsmallest(count, pieces, key=lot)


def read_piece(piece: Piece) -> tuple[list[Block[Any]], list[str]]:
    """Its blocks, and what to say of them."""
    if isinstance(piece, bitcoin_core.Frame):
        return [bitcoin_core.read_frame(piece)], []
    reader, skipped = BlockReader(), []
    for path in piece.paths:
        if path in piece.named:
            reader.add_file(InputFile(path))
        elif notice := try_file(reader, path):
            skipped.append(notice)
    return reader.blocks(), [*skipped, *reader.ethereum.notices()]
