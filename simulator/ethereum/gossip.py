"""Gossip over the mesh. Nodes forward before they validate, so only size costs time at a hop."""

import math
from functools import lru_cache

import numpy as np

from pqcinblock.records import Floats
from pqcinblock.simulator.shared.network import Network

SIZE_STEP = 2.0
KEPT_BYTES = 64 << 20


class Mesh:
    """Arrival is nearly linear in size, so a few searches serve all of a proposer's blocks."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # A node uploads to its mesh peers one after another.
        self._s_per_byte = network.upload_turn * network.s_per_byte
        self._at_step = lru_cache(max(2, KEPT_BYTES // (8 * network.nodes)))(self._search_step)

    def exact_arrival_s(self, origin: int, wire_bytes: float) -> Floats:
        return self._network.arrival_s(
            origin, self._network.latency_s + wire_bytes * self._s_per_byte
        )

    def _search_step(self, origin: int, step: int) -> Floats:
        return self.exact_arrival_s(origin, SIZE_STEP**step)

    def arrival_s(self, origin: int, wire_bytes: float) -> Floats:
        step = math.floor(math.log(max(wire_bytes, 1), SIZE_STEP))
        share = (wire_bytes / SIZE_STEP**step - 1) / (SIZE_STEP - 1)
        below = self._at_step(origin, step)
        return below + share * (self._at_step(origin, step + 1) - below)


def percentiles(values: Floats, *fractions: float) -> list[float]:
    """By nearest rank; numpy's own would take longer than the rest of a slot."""
    ordered = np.sort(values)
    return [float(ordered[round(fraction * (values.size - 1))]) for fraction in fractions]
