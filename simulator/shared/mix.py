"""A workload in which a share of the transactions has moved to another scheme."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

import numpy as np

from pqcinblock.records import Floats, Integers
from pqcinblock.simulator.conditions import Tx
from pqcinblock.simulator.costs import Costs, CostTable
from pqcinblock.workload import Workload


@dataclass(frozen=True, eq=False)
class Mix(Generic[Costs]):
    today: CostTable[Costs]
    resigned: CostTable[Costs]
    adoption: float
    lost_share: float = 0.0
    """Of all transactions. They are not in the mix."""

    def without_resigned(self) -> "Mix[Costs]":
        """For a scheme that fits no block: its own transactions are lost, and today's go on."""
        kept = self.resigned if self.adoption == 1 else self.today
        return Mix(self.today, kept, float(self.adoption == 1), lost_share=self.adoption)

    @cached_property
    def rows(self) -> CostTable[Costs]:
        """Today's transactions, then each of them re-signed."""
        return CostTable(self.today.record, np.vstack([self.today.values, self.resigned.values]))

    @cached_property
    def shares(self) -> Floats:
        """How often each of `rows` is sent."""
        count = len(self.today)
        shares: Floats = np.repeat([1 - self.adoption, self.adoption], count) / count
        return shares

    @cached_property
    def mean(self) -> Costs:
        return self.rows.mean(self.shares)

    def draw(self, count: int, random: np.random.Generator) -> Integers:
        """Rows of arriving transactions. The same stream gives every scheme the same ones."""
        # One draw serves twice: its whole part picks the transaction, its fraction the signer.
        draws = random.random(count) * len(self.today)
        rows = draws.astype(np.int64)
        return np.where(draws - rows < self.adoption, rows + len(self.today), rows)


def costs_of(
    record: type[Costs], workload: Workload[Tx], price: Callable[[Tx], Costs]
) -> CostTable[Costs]:
    return CostTable.of(record, map(price, workload.kinds)).take(workload.kind_of)
