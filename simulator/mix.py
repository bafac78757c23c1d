"""A workload in which a share of the transactions has moved to another scheme."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from pqcinblock.records import Floats, Integers
from pqcinblock.simulator.task import Tx


@dataclass(frozen=True, eq=False)
class Mix:
    amounts: Floats
    """A row for each of today's transactions, then a row for each of them re-signed."""
    adoption: float

    @cached_property
    def shares(self) -> Floats:
        count = len(self.amounts) // 2
        shares: Floats = np.repeat([1 - self.adoption, self.adoption], count) / count
        return shares

    @cached_property
    def mean(self) -> Floats:
        means: Floats = (self.amounts * self.shares[:, None]).sum(axis=0)
        return means

    def draw(self, count: int, random: np.random.Generator) -> Integers:
        """Rows of arriving transactions. The same stream gives every scheme the same ones."""
        half = len(self.amounts) // 2
        # One draw serves twice: its whole part picks the transaction, its fraction the signer.
        draws = random.random(count) * half
        rows = draws.astype(np.int64)
        return rows + half * (draws - rows < self.adoption)


def blend(
    workload: Sequence[Tx],
    today: Callable[[Tx], Sequence[float]],
    resigned: Callable[[Tx], Sequence[float]],
    adoption: float,
) -> Mix:
    rows = [row for amounts in (today, resigned) for row in map(cache(amounts), workload)]
    return Mix(np.array(rows, dtype=float), adoption)
