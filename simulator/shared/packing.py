"""Filling a block from an ordered queue."""

import numpy as np
from numpy.typing import NDArray

from pqcinblock.records import Floats


def pack(costs: Floats, room: float) -> NDArray[np.intp]:
    """Goes through the costs in order and takes each that still fits. Returns their positions."""
    running = np.cumsum(costs)
    count = int(np.searchsorted(running, room, side="right"))
    room -= running[count - 1] if count else 0
    taken = [np.arange(count)]
    candidates = count + np.flatnonzero(costs[count:] <= room)
    while candidates.size:  # Each pass takes a run of them, and drops those that no longer fit.
        running = np.cumsum(costs[candidates])
        count = int(np.searchsorted(running, room, side="right"))
        taken.append(candidates[:count])
        room -= running[count - 1]
        candidates = candidates[count:][costs[candidates[count:]] <= room]
    return np.concatenate(taken)
