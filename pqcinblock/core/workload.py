"""The transactions that a chain is asked to carry."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from pqcinblock.core.records import Floats, Integers

Tx = TypeVar("Tx")
MOST_GROUPS = 32


@dataclass(frozen=True)
class Kinds(Generic[Tx]):
    """The distinct transactions, each priced once. `digest` makes them a cheap key for a cache."""

    txs: tuple[Tx, ...] = field(compare=False)
    digest: str


@dataclass(frozen=True, eq=False)
class Workload(Generic[Tx]):
    kinds: Kinds[Tx]
    kind_of: Integers
    """For each transaction, its place in `kinds`."""
    block_of: Integers
    """For each transaction, its block, counted from 0."""

    @classmethod
    def of(cls, blocks: Iterable[Iterable[Tx]]) -> "Workload[Tx]":
        places: dict[Tx, int] = {}
        rows = ([places.setdefault(tx, len(places)) for tx in txs] for txs in blocks)
        by_block = [np.array(row, dtype=np.int64) for row in rows if row]
        digest = hashlib.sha256(json.dumps(list(places)).encode()).hexdigest()
        return cls(
            Kinds(tuple(places), digest),
            np.concatenate(by_block or [np.empty(0, dtype=np.int64)]),
            np.repeat(np.arange(len(by_block)), list(map(len, by_block))),
        )

    def __getstate__(self) -> dict[str, object]:
        """A worker gets only the fields, not what has been worked out from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __len__(self) -> int:
        return len(self.kind_of)

    def __iter__(self) -> Iterator[Tx]:
        return (self.kinds.txs[place] for place in self.kind_of)

    @cached_property
    def digest(self) -> str:
        content = self.kinds.digest.encode() + self.kind_of.tobytes() + self.block_of.tobytes()
        return hashlib.sha256(content).hexdigest()

    @cached_property
    def shares(self) -> Floats:
        """How often each kind is sent."""
        shares: Floats = np.bincount(self.kind_of, minlength=len(self.kinds.txs)) / len(self)
        return shares

    @cached_property
    def blocks(self) -> int:
        return len(np.unique(self.block_of))

    def where(self, is_kept: NDArray[np.bool_]) -> "Workload[Tx]":
        return replace(self, kind_of=self.kind_of[is_kept], block_of=self.block_of[is_kept])

    @cached_property
    def without_each_block(self) -> list["Workload[Tx]"]:
        """The jackknife's samples. Of many blocks, each leaves out a run of neighbours."""
        groups = self.block_of * min(self.blocks, MOST_GROUPS) // max(self.blocks, 1)
        return [self.where(groups != each) for each in np.unique(groups)]
