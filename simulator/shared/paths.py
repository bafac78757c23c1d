"""Shortest paths. Our native search and SciPy's give the same numbers; ours is the faster."""

import ctypes as ct
from functools import cache
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from pqcinblock.algorithms.native_scheme import bundled
from pqcinblock.plugin import SchemeError
from pqcinblock.records import Floats

Places = NDArray[np.int32]


@cache
def _native_search() -> Any:
    try:
        search = bundled().pqb_shortest_paths
    except (SchemeError, AttributeError):  # It is not built, or was built from older sources.
        return None
    search.argtypes, search.restype = (*[ct.c_void_p] * 4, ct.c_size_t, ct.c_uint32), None
    return search


def shortest_paths(starts: Places, receivers: Places, delays: Floats, origin: int) -> Floats:
    """Node n sends on the links from `starts[n]` up to `starts[n + 1]`."""
    nodes = starts.size - 1
    if not (search := _native_search()):
        graph = scipy.sparse.csr_array((delays, receivers, starts), shape=(nodes, nodes))
        return np.asarray(scipy.sparse.csgraph.dijkstra(graph, indices=[origin])[0])
    arrivals, delays = np.empty(nodes), np.ascontiguousarray(delays, dtype=float)
    assert delays.size == receivers.size == starts[-1]
    search(*(array.ctypes.data for array in (starts, receivers, delays, arrivals)), nodes, origin)
    return arrivals
