"""The transactions that a chain is asked to carry."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from pqcinblock.core.records import Floats, Integers

Tx = TypeVar("Tx")
MOST_GROUPS = 32
MOST_LOTS = 1 << 19


@dataclass(frozen=True)
class Kinds(Generic[Tx]):
    """The distinct transactions, each priced once. `digest` makes them a cheap key for a cache."""

    txs: tuple[Tx, ...] = field(compare=False)
    digest: str


@dataclass(frozen=True, eq=False)
class Workload(Generic[Tx]):
    kinds: Kinds[Tx]
    kind_of: Integers
    """For each row, its place in `kinds`."""
    block_of: Integers
    """For each row, its block, counted from 0. Blocks that lie close together may count as one."""
    counts: Integers
    """For each row, the transactions that it stands for."""

    @classmethod
    def of(cls, blocks: Iterable[Iterable[Tx]]) -> "Workload[Tx]":
        return cls.of_counted([(tx, 1) for tx in txs] for txs in blocks)

    @classmethod
    def of_counted(cls, blocks: Iterable[Sequence[tuple[Tx, int]]]) -> "Workload[Tx]":
        places: dict[Tx, int] = {}
        rows = [
            (places.setdefault(tx, len(places)), number, count)
            for number, block in enumerate(filter(None, blocks))
            for tx, count in block
        ]
        digest = hashlib.sha256(json.dumps(list(places)).encode()).hexdigest()
        columns = np.array(rows, dtype=np.int64).reshape(-1, 3).T.copy()
        return cls(Kinds(tuple(places), digest), *columns)

    def __getstate__(self) -> dict[str, object]:
        """A worker gets only the fields, not what has been worked out from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __len__(self) -> int:
        return int(self.counts.sum())

    def __iter__(self) -> Iterator[Tx]:
        return (self.kinds.txs[place] for place in self.lots)

    @cached_property
    def lots(self) -> Integers:
        """A kind for each transaction, to draw from. Of too many, it is an even sample."""
        ends = np.rint(self.counts.cumsum() * min(1, MOST_LOTS / max(1, len(self))))
        return self.kind_of.repeat(np.diff(ends, prepend=0).astype(np.int64))

    @cached_property
    def digest(self) -> str:
        columns = (each.tobytes() for each in (self.kind_of, self.block_of, self.counts))
        return hashlib.sha256(b"".join([self.kinds.digest.encode(), *columns])).hexdigest()

    @cached_property
    def shares(self) -> Floats:
        """How often each kind is sent."""
        shares: Floats = np.bincount(self.kind_of, self.counts, len(self.kinds.txs)) / len(self)
        return shares

    @cached_property
    def blocks(self) -> int:
        return len(np.unique(self.block_of))

    def where(self, is_kept: NDArray[np.bool_]) -> "Workload[Tx]":
        columns = (each[is_kept] for each in (self.kind_of, self.block_of, self.counts))
        return Workload(self.kinds, *columns)

    @cached_property
    def without_each_block(self) -> list["Workload[Tx]"]:
        """The jackknife's samples. Of many blocks, each leaves out a run of neighbours."""
        groups = self.block_of * min(self.blocks, MOST_GROUPS) // max(self.blocks, 1)
        return [self.where(groups != each) for each in np.unique(groups)]
