"""Every variant gets the same random numbers, so what is slow to make of them is made once."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np

Drawn = TypeVar("Drawn")
MOST_ENTRIES = 4096


class CommonDraws(Generic[Drawn]):
    def __init__(self, most_items: int) -> None:
        self._most_items, self._items = most_items, 0
        self._known: dict[Hashable, tuple[Drawn, Mapping[str, Any]]] = {}

    def get(
        self, random: np.random.Generator, key: Hashable, items: int, draw: Callable[[], Drawn]
    ) -> Drawn:
        """Leaves `random` as `draw` would. `key` is all else that decides it; `items` its size."""
        place = repr(random.bit_generator.state), key
        if known := self._known.get(place):
            drawn, random.bit_generator.state = known
            return drawn
        if self._items + items > self._most_items or len(self._known) == MOST_ENTRIES:
            self._known, self._items = {}, 0
        drawn = draw()
        self._known[place], self._items = (drawn, random.bit_generator.state), self._items + items
        return drawn
