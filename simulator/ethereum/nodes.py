"""The nodes of one replication. What is left of one block's work delays the next."""

from typing import NamedTuple

import numpy as np

from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.core.records import Floats
from pqcinblock.simulator.ethereum.gossip import Mesh
from pqcinblock.simulator.shared.network import build_network, slowness

SLOWEST_SHARE = 0.02
"""So few of the slowest nodes are on hardly any fastest path, and need no new search."""


class Delivery(NamedTuple):
    """For each node, from the block's release."""

    arrived_s: Floats
    validated_s: Floats


class Nodes:
    def __init__(self, conditions: EthereumConditions, replication: int) -> None:
        scenario, random = conditions.scenario, conditions.stream("network", replication)
        self._mesh = Mesh(build_network(scenario.network, random), scenario.gossip, random)
        self._slowness = slowness(scenario.node, scenario.network.nodes, random)
        self._slot_s = scenario.slot.seconds
        self._uploading_until_s = self._validating_until_s = np.zeros(scenario.network.nodes)

    def when_idle(self, proposer: int, wire_bytes: float, validation_s: float) -> Delivery:
        arrived_s = self._mesh.arrival_s(proposer, wire_bytes)
        return Delivery(arrived_s, arrived_s + validation_s * self._slowness)

    def deliver(
        self, now_s: float, proposer: int, wire_bytes: float, validation_s: float
    ) -> Delivery:
        """`validation_s` is the median node's."""
        arrived_s = self._mesh.arrival_s(proposer, wire_bytes)
        waits_s = np.maximum(0, self._uploading_until_s - now_s - arrived_s)
        if np.count_nonzero(waits_s) > SLOWEST_SHARE * waits_s.size:
            arrived_s = self._mesh.exact_arrival_s(proposer, wire_bytes, waits_s)
        # Assumption: what a node has not sent a slot after it came is dropped.
        busy_s = np.minimum(waits_s + self._mesh.upload_s(wire_bytes), self._slot_s)
        self._uploading_until_s = now_s + arrived_s + busy_s
        started_s = np.maximum(now_s + arrived_s, self._validating_until_s)
        self._validating_until_s = started_s + validation_s * self._slowness
        return Delivery(arrived_s, self._validating_until_s - now_s)
