"""Filling a block from an ordered queue."""

import numpy as np
from numpy.typing import NDArray

from pqcinblock.records import Floats


def pack(costs: Floats, room: float) -> NDArray[np.intp]:
    """Goes through the costs in order and takes each that still fits. Returns their positions."""
    running = np.cumsum(costs)
    count = int(np.searchsorted(running, room, side="right"))
    room -= running[count - 1] if count else 0
    later = []
    candidates = count + np.flatnonzero(costs[count:] <= room)
    while candidates.size:
        later.append(candidates[0])
        room -= costs[candidates[0]]
        candidates = candidates[1:][costs[candidates[1:]] <= room]
    return np.concatenate([np.arange(count), np.array(later, dtype=np.intp)])
