"""`pqcinblock workload`: an even sample of the transactions in any number of blocks.

Each transaction draws a lot, and the lowest lots are kept. Memory is then that of the sample.
"""

import hashlib
import heapq
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pqcinblock.commands.common.command import Command, Outcome
from pqcinblock.config.options import AbsolutePath, Several, argument, option
from pqcinblock.config.settings import Jobs
from pqcinblock.core import limits
from pqcinblock.core.counts import Block
from pqcinblock.core.errors import InputError
from pqcinblock.core.records import Reporter
from pqcinblock.datasets import workloads
from pqcinblock.inputs.blocks import block_stream
from pqcinblock.inputs.blocks.block_stream import Piece
from pqcinblock.inputs.blocks.files import MOST_NOTICES
from pqcinblock.pipeline.executors import run_all
from pqcinblock.simulator import registry

PIECES_PER_TASK, FIRST_TASKS, MOST_TASKS = 4, 4, 256


class SaveWorkload(Command, Jobs):
    """Save a sample of the transactions in your own blocks, as a table for workload.table."""

    name = "workload"

    blocks: Several[AbsolutePath] = argument(
        ..., "PATH...", "Block files or folders, such as Bitcoin Core's."
    )
    output: AbsolutePath = option(Path("workload.csv"), "FILE", "The table.", "-o")
    heights: str | None = option(None, "FIRST:LAST", "Take only these blocks.")
    sample: int | None = option(
        None, "N", "Read only this many blocks (or files), drawn at random.", ge=1
    )
    max_txs: int = option(
        30_000, "N", "The most transactions to keep.", ge=1, le=limits.MAX_WORKLOAD_TXS
    )
    seed: int = option(1, "N", "The same seed gives the same sample.", ge=0)

    def run(self, reporter: Reporter) -> Outcome:
        return Outcome(lines=[_save(self, reporter)])


@dataclass
class Sample:
    txs: dict[float, tuple[str, Any]] = field(default_factory=dict)
    """Lot -> block and transaction. A block that is given twice draws the same lots."""
    chains: set[str] = field(default_factory=set)
    notices: dict[str, None] = field(default_factory=dict)
    blocks_read: int = 0

    def add(self, other: "Sample") -> None:
        self.txs |= other.txs
        self.chains |= other.chains
        self.notices = dict.fromkeys(islice(self.notices | other.notices, MOST_NOTICES))
        self.blocks_read += other.blocks_read

    def trim(self, most_txs: int) -> float:
        """Returns the highest lot that can still be kept."""
        if len(self.txs) <= most_txs:
            return 1.0
        self.txs = {lot: self.txs[lot] for lot in heapq.nsmallest(most_txs, self.txs)}
        return max(self.txs)


def _drawn(block: Block[Any], seed: int, highest_lot: float) -> Sample:
    chain = registry.find("mainnet", block.chain)
    assert chain is not None
    txs = chain.transactions_of(block)
    digest = hashlib.sha256(repr((block.label, len(txs), block.size_bytes)).encode()).digest()
    lots = np.random.default_rng([seed, *digest]).random(len(txs))
    drawn = zip(lots.tolist(), txs, strict=True)
    kept = {lot: (block.label, tx) for lot, tx in drawn if lot <= highest_lot}
    notices = dict.fromkeys([f"Assumed for some blocks: {block.assumed}."] if block.assumed else [])
    return Sample(kept, {block.chain}, notices, 1)


def _read(pieces: Sequence[Piece], heights: range | None, seed: int, highest_lot: float) -> Sample:
    sample = Sample()
    for piece in pieces:
        blocks, notices = block_stream.read_piece(piece)
        sample.notices |= dict.fromkeys(notices)
        for block in blocks:
            if heights is None or (block.label.isdigit() and int(block.label) in heights):
                sample.add(_drawn(block, seed, highest_lot))
    return sample


def _batches(pieces: Iterator[Piece]) -> Iterator[list[list[Piece]]]:
    """They start small, while most lots are still kept."""
    tasks, count = iter(lambda: list(islice(pieces, PIECES_PER_TASK)), []), FIRST_TASKS
    while batch := list(islice(tasks, count)):
        yield batch
        count = min(2 * count, MOST_TASKS)


def _sample(options: SaveWorkload, reporter: Reporter) -> Sample:
    heights = block_stream.parse_heights(options.heights) if options.heights else None
    pieces = block_stream.pieces_of(options.blocks, heights)
    if options.sample:
        pieces = iter(block_stream.sampled(pieces, options.sample, options.seed))
    sample, highest_lot = Sample(), 1.0
    for batch in _batches(pieces):
        read = partial(_read, heights=heights, seed=options.seed, highest_lot=highest_lot)
        with closing(run_all(read, batch, options.jobs)) as finished:
            for _, part in finished:
                if isinstance(part, BaseException):
                    raise part
                sample.add(part)
                if len(sample.txs) > 2 * options.max_txs:
                    sample.trim(options.max_txs)
        highest_lot = min(highest_lot, sample.trim(options.max_txs))
        reporter.notice(f"Read {sample.blocks_read:,} blocks.")
    return sample


def _save(options: SaveWorkload, reporter: Reporter) -> str:
    """Returns what to tell the user."""
    path: Path = options.output
    if path.exists() or not path.parent.is_dir() or path.suffix.casefold() != ".csv":
        raise InputError(f"-o {path}: give a new .csv file in a folder that exists")
    sample = _sample(options, reporter)
    if len(sample.chains) > 1:
        raise InputError("the blocks are of both chains; make one workload for each")
    if not sample.txs:
        cause = f" at the heights {options.heights}" if options.heights else ""
        raise InputError(f"no transactions were found{cause}. {' '.join(sample.notices)}".strip())
    for notice in sample.notices:
        reporter.warning(notice)
    blocks: dict[str, list[Any]] = {}
    for label, tx in sample.txs.values():
        blocks.setdefault(label, []).append(tx)
    ordered = sorted(blocks.items(), key=lambda block: (len(block[0]), block[0]))
    unfinished = path.with_name(f".{path.name}.part")
    workloads.write(unfinished, ordered[0][1][0]._fields, ordered)
    unfinished.replace(path)
    return (
        f"Wrote {len(sample.txs):,} transactions of {len(blocks):,} {sample.chains.pop()} blocks. "
        f"Use them with --set {shlex.quote(f'workload.table={path}')}"
    )
