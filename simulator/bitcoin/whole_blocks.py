"""Relay before BIP 152: each node fetches the whole block from the first peer to announce it.

The first is not always the fastest, so this is a search in order of time, and no shortest path.
"""

import heapq
import math

import numpy as np

from pqcinblock.chains.costs import Amount
from pqcinblock.core.records import Floats
from pqcinblock.simulator.shared.network import Network


def validated_s(
    network: Network, origin: int, size_bytes: float, round_trips: Amount, validation_s: Floats
) -> Floats:
    """A sender serves those that ask it, one after another. `round_trips` are TCP's slow start."""
    starts = np.searchsorted(network.senders, np.arange(network.nodes + 1)).tolist()
    senders, receivers = network.senders.tolist(), network.receivers.tolist()
    latency_s = network.latency_s.tolist()
    transfer_s = size_bytes * network.s_per_byte + (1 + 2 * round_trips) * network.latency_s
    upload_s = size_bytes * network.upload_s_per_byte
    ready_s, free_s = np.zeros(network.nodes), np.zeros(network.nodes)
    announced_s, announcements = [math.inf] * network.nodes, list[tuple[float, int]]()
    announced_s[origin] = -math.inf

    def announce(node: int, now_s: float) -> None:
        for link in range(starts[node], starts[node + 1]):
            if (heard_s := now_s + latency_s[link]) < announced_s[receivers[link]]:
                announced_s[receivers[link]] = heard_s
                heapq.heappush(announcements, (heard_s, link))

    announce(origin, 0.0)
    while announcements:
        heard_s, link = heapq.heappop(announcements)
        sender, node = senders[link], receivers[link]
        if heard_s == announced_s[node]:
            start_s = max(heard_s + latency_s[link], free_s[sender])
            free_s[sender] = start_s + upload_s[sender]
            ready_s[node] = start_s + transfer_s[link] + validation_s[node]
            announce(node, float(ready_s[node]))
    return ready_s
