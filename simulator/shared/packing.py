"""Filling a block from an ordered queue."""

import numpy as np
from numpy.typing import NDArray

from pqcinblock.core.records import Floats

FIRST_STRETCH = 64


def pack(costs: Floats, room: float) -> NDArray[np.intp]:
    """Goes through the costs in order and takes each that still fits. Returns their positions."""
    running = costs.cumsum()
    count = int(running.searchsorted(room, side="right"))
    room = float(room - running[count - 1] if count else room)
    later, start = [], count
    while start < costs.size:  # The room shrinks fast, so ever longer stretches hold few that fit.
        stretch = costs[start : start + FIRST_STRETCH + 8 * (start - count)]
        (places,) = (stretch <= room).nonzero()
        for place, cost in zip(places.tolist(), stretch[places].tolist(), strict=True):
            if cost <= room:
                later.append(start + place)
                room -= cost
        start += stretch.size
    taken = np.arange(count + len(later))
    taken[count:] = later
    return taken
