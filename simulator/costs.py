"""What transactions and blocks cost. Each chain names its own fields in a NamedTuple."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from pqcinblock.chains.conditions import Conditions
from pqcinblock.core.records import Floats, Integers, SignatureProfile
from pqcinblock.simulator.metrics import ENERGY
from pqcinblock.simulator.shared.node import VerificationTimes, speedup

Amount: TypeAlias = Any
"""A number, or an array with one for each transaction or block."""
Costs = TypeVar("Costs", bound=tuple[Any, ...])


def add(first: Costs, second: Costs) -> Costs:
    return type(first)(*(a + b for a, b in zip(first, second, strict=True)))


def larger(first: Amount, second: Amount) -> Amount:
    """Of whole amounts. Unlike NumPy's maximum, it leaves a plain number plain."""
    return (first + second + abs(first - second)) // 2


def times(costs: Costs, count: Amount) -> Costs:
    return type(costs)(*(count * amount for amount in costs))


def weighted(costs: Sequence[Costs], shares: Sequence[float]) -> Costs:
    return reduce(add, map(times, costs, shares))


@dataclass(frozen=True, eq=False)
class CostTable(Generic[Costs]):
    """The costs of many transactions or blocks in one array, read by field name."""

    record: type[Costs]
    values: Floats

    @classmethod
    def of(cls, record: type[Costs], rows: Iterable[Costs]) -> "CostTable[Costs]":
        return cls(record, np.array(list(rows), dtype=float).reshape(-1, len(record())))

    @classmethod
    def of_columns(cls, columns: Costs) -> "CostTable[Costs]":
        """A field that is one number holds for every row."""
        return cls(type(columns), np.stack(np.broadcast_arrays(*columns), axis=1, dtype=float))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def columns(self) -> Costs:
        """Each field as an array."""
        return self.record(*np.ascontiguousarray(self.values.T))

    def take(self, rows: Integers) -> "CostTable[Costs]":
        return CostTable(self.record, self.values.take(rows, axis=0))

    def divided(self, divisors: Integers) -> "CostTable[Costs]":
        return CostTable(self.record, self.values / divisors[:, None])

    def total(self) -> Costs:
        return self.record(*np.einsum("ij->j", self.values).tolist())

    def running_totals(self) -> Costs:
        return self.record(*self.values.cumsum(axis=0).T)

    def mean(self, shares: Floats) -> Costs:
        return self.record(*np.einsum("i,ij->j", shares, self.values).tolist())


class Capacity(NamedTuple):
    tx_per_s: float
    limit: str
    """The limit that binds, as a sentence names it: "block weight"."""
    lost_share: float = 0.0
    """Of the transactions, since they fit no block. `tx_per_s` is that of the others."""
    fallback: str = ""
    """What stands in for a rule that the scenario names and that does not cover the scheme."""


def tightest(
    txs_per_block: Mapping[str, float], interval_s: float, lost_share: float = 0.0
) -> Capacity:
    """From limit -> the transactions that it allows in a block."""
    if lost_share == 1:
        return Capacity(0.0, "the size of one transaction", lost_share)
    limit = min(txs_per_block, key=lambda name: txs_per_block[name])
    return Capacity(float(max(0, txs_per_block[limit]) / interval_s), limit, lost_share)


class Verification(NamedTuple):
    one_core_ms: Amount
    """On the measuring machine."""
    node_ms: Amount
    """On the median node's threads."""


class Signers:
    """Turns counts of signatures into time."""

    def __init__(
        self, conditions: Conditions[Any, Any], by_field: Mapping[str, SignatureProfile | None]
    ) -> None:
        """`by_field` names the scheme behind each field of the costs that counts signatures."""
        self._conditions, self._node = conditions, conditions.scenario.node
        self._profiles = {field: profile for field, profile in by_field.items() if profile}
        self._speedups = [speedup(self._node, profile) for profile in self._profiles.values()]

    @cached_property
    def _times(self) -> list[VerificationTimes]:
        entropy = self._conditions.entropy("times")
        return [VerificationTimes(p.verify, entropy) for p in self._profiles.values()]

    def _counts(self, costs: tuple[Any, ...]) -> Sequence[tuple[Amount, SignatureProfile]]:
        return [(getattr(costs, field), profile) for field, profile in self._profiles.items()]

    def count(self, costs: tuple[Any, ...]) -> float:
        return float(sum(count for count, _ in self._counts(costs)))

    def sign_ms(self, costs: tuple[Any, ...]) -> float:
        return float(sum(count * profile.sign_ms for count, profile in self._counts(costs)))

    def energy(self, costs: tuple[Any, ...], verify_ms: float) -> dict[str, float]:
        """The metric, if the power of every scheme in use is known. A proof draws their mean."""
        spent = [(count * p.verify.mean_ms, p) for count, p in self._counts(costs)]
        used = [(ms, p) for ms, p in spent if ms > 0] or [(1, p) for p in self._profiles.values()]
        watts = sum(ms * (p.verify_watts or math.nan) for ms, p in used) / sum(ms for ms, _ in used)
        return {} if math.isnan(watts) else {ENERGY.name: float(watts * verify_ms / 1e3)}

    def verify(self, costs: tuple[Any, ...], windows: Amount = None) -> Verification:
        """At mean times; or, given `windows` from 0 to 1, at times drawn from the samples."""
        one_core_ms = threads_ms = 0.0
        for index, (count, profile) in enumerate(self._counts(costs)):
            if windows is None:
                total_ms = count * profile.verify.mean_ms
            else:
                total_ms = self._times[index].total_ms(count, windows)
            one_core_ms = one_core_ms + total_ms
            threads_ms = threads_ms + total_ms / self._speedups[index]
        return Verification(one_core_ms, threads_ms / self._node.speed)
