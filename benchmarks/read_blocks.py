"""`pqcinblock workload` on a made-up folder of Bitcoin Core, at a tenth of its size and whole.

Usage: read_blocks.py FOLDER_OF_RAW_BLOCKS [GIGABYTES]
"""

import itertools
import sys
import tempfile
from pathlib import Path

from common import COMMAND, cost_of

MAGIC, FILE_BYTES = bytes.fromhex("f9beb4d9"), 100_000_000


def at_height(block: bytes, height: int) -> bytes:
    """A repeated block would count once. The height follows the coinbase's empty outpoint."""
    start = block.index(bytes(32) + b"\xff" * 4, 80) + 38
    return block[:start] + height.to_bytes(3, "little") + block[start + 3 :]


def write_files(blocks: list[bytes], folder: Path, count: int) -> list[Path]:
    paths, repeated = [folder / f"blk{n:05}.dat" for n in range(count)], itertools.cycle(blocks)
    heights = itertools.count(500_000)
    for path in paths:
        with path.open("wb") as file:
            while file.tell() < FILE_BYTES:
                block = at_height(next(repeated), next(heights))
                file.write(MAGIC + len(block).to_bytes(4, "little") + block)
    return paths


if __name__ == "__main__":
    blocks = [path.read_bytes() for path in sorted(Path(sys.argv[1]).glob("*.bin"))]
    gigabytes = float(sys.argv[2]) if len(sys.argv) > 2 else 2
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_files(blocks, Path(scratch), round(gigabytes * 1e9 / FILE_BYTES))
        work = {
            "a tenth": (paths[: len(paths) // 10 or 1], ()),
            "all": (paths, ()),
            "a sample of 20": (paths, ("--sample", 20)),
        }
        for name, (chosen, flags) in work.items():
            table = Path(scratch, f"{name}.csv")
            cost = cost_of(COMMAND, "workload", *chosen, *flags, "-o", table, "--verbosity", 0)
            megabytes = sum(path.stat().st_size for path in chosen) / 1e6
            print(f"{name}: {cost}, {megabytes / cost.wall_s:.0f} MB/s")
