"""Shortest paths. Our native search and SciPy's give the same numbers; ours is the faster."""

import numpy as np
from numpy.typing import NDArray

from pqcinblock.core.records import Floats
from pqcinblock.simulator.shared.native import native_function

Places = NDArray[np.int32]


def shortest_paths(starts: Places, receivers: Places, delays: Floats, origin: int) -> Floats:
    """Node n sends on the links from `starts[n]` up to `starts[n + 1]`."""
    nodes = starts.size - 1
    if not (search := native_function("pqb_shortest_paths")):
        from scipy.sparse import csgraph, csr_array

        graph = csr_array((delays, receivers, starts), shape=(nodes, nodes))
        return np.asarray(csgraph.dijkstra(graph, indices=[origin])[0])
    arrivals, delays = np.empty(nodes), np.ascontiguousarray(delays, dtype=float)
    assert delays.size == receivers.size == starts[-1]
    search(*(array.ctypes.data for array in (starts, receivers, delays, arrivals)), nodes, origin)
    return arrivals
