"""A bounded mempool in order of fee rate, held as arrays."""

from typing import NamedTuple

import numpy as np

from pqcinblock.core.records import Floats, Integers
from pqcinblock.simulator.shared.native import native_function
from pqcinblock.simulator.shared.packing import pack

# Bitcoin Core's block assembler gives up after this many transactions that do not fit.
LOOK_AHEAD = 1000
GLIMPSE = 256
"""Entries whose mean says about how many more a sum will take."""

COLUMN_TYPES = (np.float64, np.int64, np.float64)


class Entries(NamedTuple):
    fee_rates: Floats
    rows: Integers
    arrived_s: Floats

    def select(self, which: slice | np.ndarray) -> "Entries":
        return Entries(self.fee_rates[which], self.rows[which], self.arrived_s[which])


def merged(held: Entries, new: Entries) -> Entries:
    """Both rise in fee rate, and so does the result. Among equals, the new come first."""
    if not (merge := native_function("pqb_merge")):
        joined = Entries._make(map(np.concatenate, zip(new, held, strict=True)))
        return joined.select(joined.fee_rates.argsort(kind="stable"))
    result = Entries._make(np.empty(held.rows.size + new.rows.size, kind) for kind in COLUMN_TYPES)
    columns = [*map(np.ascontiguousarray, (*held, *new), 2 * COLUMN_TYPES), *result]
    addresses = np.array([column.ctypes.data for column in columns], dtype=np.uintp)
    merge(addresses.ctypes.data, held.rows.size, new.rows.size)
    return result


class Mempool:
    def __init__(self, weights: Floats, sizes_bytes: Floats, limit_bytes: float) -> None:
        """`weights` and `sizes_bytes` are looked up by an entry's row."""
        self._weights, self._sizes_bytes = weights, sizes_bytes
        self._limit_bytes, self._held_bytes = limit_bytes, 0.0
        self.entries = Entries._make(np.empty(0, kind) for kind in COLUMN_TYPES)
        """From the lowest fee rate to the highest; among equals, the oldest comes last."""

    def add(self, arrivals: Entries) -> Integers:
        """`arrivals` rise in fee rate. Returns the rows that were evicted to make room."""
        self.entries = merged(self.entries, arrivals)
        self._held_bytes += self._sizes_bytes[arrivals.rows].sum()
        excess_bytes, count = self._held_bytes - self._limit_bytes, 0
        if excess_bytes > 0:
            freed = self._running(self._sizes_bytes, self.entries.rows, excess_bytes)
            count = min(freed.size, int(np.searchsorted(freed, excess_bytes)) + 1)
            self._held_bytes -= freed[count - 1]
        evicted, self.entries = self.entries.rows[:count], self.entries.select(slice(count, None))
        return evicted

    @property
    def floor_fee_rate(self) -> float:
        return float(self.entries.fee_rates[0]) if self.entries.rows.size else 0.0

    @property
    def free_bytes(self) -> float:
        return self._limit_bytes - self._held_bytes

    def put_back(self, entries: Entries) -> Integers:
        return self.add(entries.select(np.argsort(entries.fee_rates, kind="stable")))

    def remove(self, confirmed: Entries) -> None:
        """A transaction is known by the moment at which it arrived."""
        self.entries = self.entries.select(~np.isin(self.entries.arrived_s, confirmed.arrived_s))
        self._held_bytes = self._sizes_bytes[self.entries.rows].sum()

    def least_fee_rate(self, limit_bytes: float) -> float:
        """That a mempool of this size would still hold; 0 if it has room for all."""
        if self._held_bytes <= limit_bytes:
            return 0.0
        running = self._running(self._sizes_bytes, self.entries.rows[::-1], limit_bytes)
        kept = min(int(np.searchsorted(running, limit_bytes)), running.size - 1)
        return float(self.entries.fee_rates[-1 - kept])

    def take_block(self, room_weight: float) -> Entries:
        held, best_first = self.entries.rows.size, self.entries.rows[::-1]
        running = self._running(self._weights, best_first, room_weight)
        considered = int(np.searchsorted(running, room_weight)) + LOOK_AHEAD
        taken = held - 1 - pack(self._weights[best_first[:considered]], room_weight)
        block, untouched = self.entries.select(taken), int(taken.min(initial=held))
        stays = np.ones(held - untouched, dtype=bool)
        stays[taken - untouched] = False
        for column in self.entries:  # In place, since most of a full mempool does not move.
            column[untouched : held - taken.size] = column[untouched:][stays]
        self.entries = self.entries.select(slice(held - taken.size))
        self._held_bytes -= self._sizes_bytes[block.rows].sum()
        return block

    @staticmethod
    def _running(values: Floats, rows: Integers, enough: float) -> Floats:
        """The running sum over the rows, only as far as it takes to pass `enough`."""
        glimpse = values[rows[:GLIMPSE]]
        count = GLIMPSE + int(min(rows.size, 1.2 * enough * glimpse.size / (glimpse.sum() or 1)))
        while True:
            running = values[rows[:count]].cumsum()
            if count >= rows.size or running[-1] > enough:
                return running
            count *= 2
