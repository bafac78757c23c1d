"""Bitcoin Core's `blocks` folder: blk files that are masked, padded and out of order."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from pqcinblock.core.counts import BitcoinCounts, Block
from pqcinblock.core.errors import InputError
from pqcinblock.core.limits import MAX_FILE_BYTES
from pqcinblock.inputs.blocks import bitcoin_wire as wire

BLOCK_FILE = re.compile(r"blk.*\.dat")
OWN_ENTRY = re.compile(r"rev\d+\.dat|xor\.dat|index|\.lock")
MASK_FILE, MASK_BYTES = "xor.dat", 8  # Since version 28.
# Enough for the frame, the header, the count and the start of the coinbase's script.
HEAD_BYTES = 152


class Frame(NamedTuple):
    """Where one block is."""

    path: Path
    offset: int
    size_bytes: int
    height: int | None


def is_block_file(path: Path) -> bool:
    return bool(BLOCK_FILE.fullmatch(path.name)) and path.is_file()


def _mask_of(path: Path) -> bytes:
    if not (mask_path := path.with_name(MASK_FILE)).is_file():
        return b""
    if len(mask := mask_path.read_bytes()) != MASK_BYTES:
        raise InputError(
            f"{mask_path}: Bitcoin Core's mask has {MASK_BYTES} bytes, not {len(mask)}"
        )
    return mask if any(mask) else b""


def _unmasked(data: bytes, offset: int, mask: bytes) -> bytes:
    if not mask:
        return data
    start = offset % MASK_BYTES
    key = (mask * (len(data) // MASK_BYTES + 2))[start : start + len(data)]
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(key, np.uint8)).tobytes()


def _read(file: BinaryIO, offset: int, size_bytes: int) -> bytes:
    file.seek(offset)
    return file.read(size_bytes)


def _height(block_head: bytes) -> int | None:
    try:
        at = wire.read_count(block_head, wire.HEADER_BYTES)[1] + 4
        at += 2 * (block_head[at] == 0) + 1 + 36  # SegWit's marker, the count and the outpoint.
        return wire.height_of(block_head, block_head[at + 1 : at + 1 + block_head[at]])
    except IndexError:
        return None


def frames_of(path: Path) -> Iterator[Frame]:
    """Only a few bytes of each block are read."""
    mask, file_bytes, offset = _mask_of(path), path.stat().st_size, 0
    with path.open("rb", buffering=0) as file:
        magic = _unmasked(_read(file, 0, 4), 0, mask)
        # Space that is set aside for later blocks is not masked.
        while any((stored := _read(file, offset, HEAD_BYTES))[: wire.FRAME_BYTES]):
            head, start = _unmasked(stored, offset, mask), offset + wire.FRAME_BYTES
            size_bytes = int.from_bytes(head[4 : wire.FRAME_BYTES], "little")
            if head[:4] != magic or not wire.HEADER_BYTES < size_bytes <= min(
                file_bytes - start, MAX_FILE_BYTES
            ):
                remedy = (
                    ""
                    if mask or offset or magic in wire.MAGICS
                    else f"; if it is masked, put {MASK_FILE} beside it"
                )
                raise InputError(f"{path}, offset {offset}: cut short, or not a block file{remedy}")
            yield Frame(path, start, size_bytes, _height(head[wire.FRAME_BYTES :]))
            offset = start + size_bytes


def read_frame(frame: Frame) -> list[Block[BitcoinCounts]]:
    with frame.path.open("rb") as file:
        stored = _read(file, frame.offset, frame.size_bytes)
    data = _unmasked(stored, frame.offset, _mask_of(frame.path))
    return wire.parse_raw(data, f"{frame.path}, block at {frame.offset}", frame.path.name)
