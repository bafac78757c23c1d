"""The transactions that a chain is asked to carry."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from pqcinblock.records import Integers

Tx = TypeVar("Tx")


@dataclass(frozen=True)
class Workload(Generic[Tx]):
    """Equal transactions are held once, and priced once. Two workloads compare by `digest`."""

    kinds: tuple[Tx, ...] = field(compare=False)
    kind_of: Integers = field(compare=False)
    """For each transaction, its place in `kinds`."""
    digest: str

    @classmethod
    def of(cls, txs: Iterable[Tx]) -> "Workload[Tx]":
        places: dict[Tx, int] = {}
        kind_of = np.array([places.setdefault(tx, len(places)) for tx in txs], dtype=np.int64)
        digest = hashlib.sha256(json.dumps(list(places)).encode() + kind_of.tobytes()).hexdigest()
        return cls(tuple(places), kind_of, digest)

    def __len__(self) -> int:
        return len(self.kind_of)

    def __iter__(self) -> Iterator[Tx]:
        return (self.kinds[place] for place in self.kind_of)
