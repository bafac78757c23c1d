"""Whether a chain would work under other rules, where that is clear without simulating them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from pqcinblock.chains.conditions import Conditions
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.records import Scheme

Load = tuple[float, ...]
"""What a block asks of the network, such as bytes and seconds. More of any part is never better."""


class _Monotone:
    """A costly test that holds for any load below one that passed, and for none above a failure."""

    def __init__(self, test: Callable[[Load], bool]) -> None:
        self._test, self._passed, self._failed = test, list[Load](), list[Load]()

    def __call__(self, load: Load) -> bool:
        if any(_is_within(load, passed) for passed in self._passed):
            return True
        if any(_is_within(failed, load) for failed in self._failed):
            return False
        holds = self._test(load)
        (self._passed if holds else self._failed).append(load)
        return holds


def _is_within(load: Load, bound: Load) -> bool:
    return all(own <= most for own, most in zip(load, bound, strict=True))


class Outlook(ABC):
    """One network, which the other rules must leave as it is.

    `benchmarks/what_if.py` checks its margins against the simulation.
    """

    bounded_below: ClassVar[tuple[str, ...]] = ()

    def __init__(self, declaration: ChainDeclaration) -> None:
        self._limits = {m.name: m.fails_above for m in declaration.metrics if m.fails_above}
        self._surely_works = _Monotone(lambda load: not self.exceeded(self.at_most(load)))
        self._may_work = _Monotone(lambda load: not self.exceeded(self.at_least(load)))

    @abstractmethod
    def load_of(self, conditions: Conditions[Any, Any], scheme: Scheme) -> Load: ...

    @abstractmethod
    def at_most(self, load: Load) -> Mapping[str, float]:
        """An upper bound on each simulated metric by which the chain can fail."""

    def at_least(self, load: Load) -> Mapping[str, float]:
        """A lower bound on each metric of `bounded_below`."""
        return {}

    def exceeded(self, figures: Mapping[str, float]) -> tuple[str, ...]:
        return tuple(name for name, limit in self._limits.items() if figures.get(name, 0) > limit)

    def failures(self, load: Load, arithmetic: Mapping[str, float]) -> tuple[str, ...] | None:
        """Metrics by which the chain fails. None if only a simulation can tell whether it does."""
        certain = self.exceeded(arithmetic)
        if self._surely_works(load):
            return certain
        if not self._may_work(load):
            return *certain, *self.bounded_below
        return certain or None
