"""How a block spreads: as a compact block (BIP 152), or whole."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pqcinblock.core.counts import compact_size_bytes
from pqcinblock.core.records import Floats
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario, Relay
from pqcinblock.simulator.bitcoin.weight import COINBASE_BYTES
from pqcinblock.simulator.costs import Amount
from pqcinblock.simulator.shared.common_draws import CommonDraws
from pqcinblock.simulator.shared.network import Network, build_network, rank_within
from pqcinblock.simulator.shared.node import slowness

SHORT_ID_BYTES = 6
HEADER_AND_NONCE_BYTES = 88


def compact_block_bytes(txs: int) -> int:
    """The coinbase is sent in full."""
    return HEADER_AND_NONCE_BYTES + compact_size_bytes(txs) + SHORT_ID_BYTES * txs + COINBASE_BYTES


def extra_round_trips(size_bytes: Amount, window_bytes: int) -> Amount:
    """TCP sends one window, and twice as much after each acknowledgement."""
    if not window_bytes:
        return 0
    return np.maximum(0, np.ceil(np.log2(size_bytes / window_bytes + 1)) - 1)


def miss_chance(relay: Relay, txs: float) -> float:
    """That a node has not heard of some transaction of a block. Each is a chance of its own."""
    return float(1 - (1 - relay.miss_rate) ** (txs / relay.miss_rate_txs))


@dataclass(frozen=True)
class Announced:
    """A block, with what it costs the median node."""

    txs: int
    size_bytes: float
    validation_s: float
    """When the node has seen all its transactions."""
    signatures_s: float
    """More, when it has seen none."""
    proof_bytes: float = 0
    """The part of its size that no mempool can have."""


class RelayNetwork:
    def __init__(
        self,
        network: Network,
        relay: Relay,
        slowness: Floats,
        lag_s: Floats,
        random: np.random.Generator,
    ) -> None:
        """`lag_s` is each node's own delay for any block, beyond validating it."""
        self._network, self._relay = network, relay
        self._slowness, self._lag_s = slowness, lag_s
        preference = rank_within(network.receivers, random.random(network.receivers.size))
        # A high-bandwidth peer pushes a block unasked, before validating it. Any other peer
        # validates, announces, and waits to be asked.
        asked = (preference >= relay.high_bandwidth_peers) | (relay.mode == "legacy")
        self._asked_mask = asked.astype(float)  # On every link, this is faster than np.where.
        # The pools come first, and have full mempools.
        self._is_small = np.arange(network.nodes) >= (1 - relay.small_mempool_share) * network.nodes
        self._round_trip_s = 2 * network.latency_s
        self._offer_s = network.latency_s + np.where(asked, self._round_trip_s, 0)

    def missing_shares(
        self, txs: float, evicted_share: float, random: np.random.Generator
    ) -> Floats:
        """Of a block, what each node lacks. Nodes tend to have missed the same transactions."""
        relay, count = self._relay, self._network.nodes
        follows = random.random(count) < math.sqrt(relay.miss_correlation)
        misses = np.where(follows, random.random(), random.random(count)) < miss_chance(relay, txs)
        shares: Floats = np.minimum(
            1, misses * relay.missing_share + self._is_small * evicted_share
        )
        return shares

    def validated_s(self, origin: int, block: Announced, missing_shares: Floats) -> Floats:
        """When each node has the block and has validated it."""
        network = self._network
        median_s = block.validation_s + missing_shares * block.signatures_s
        validation_s = self._slowness * median_s + self._lag_s
        validation_s[origin] = 0
        delay_s = self._transfer_s(block, missing_shares)
        delay_s += validation_s.take(network.senders) * self._asked_mask
        validated_s: Floats = network.arrival_s(origin, delay_s) + validation_s
        return validated_s

    @cached_property
    def _queued_s_per_byte(self) -> Floats:
        """A whole block goes to one peer after another."""
        return self._network.upload_turn * self._network.s_per_byte

    def _transfer_s(self, block: Announced, missing_shares: Floats) -> Floats:
        """On each link. Bytes and round trips depend on the receiver alone."""
        network, window_bytes = self._network, self._relay.tcp_window_bytes
        if self._relay.mode == "legacy":
            size_bytes: Amount = block.size_bytes
            s_per_byte = self._queued_s_per_byte
        else:
            size_bytes = compact_block_bytes(block.txs) + block.proof_bytes
            s_per_byte = network.s_per_byte
        round_trips = extra_round_trips(size_bytes, window_bytes)
        if self._relay.mode != "legacy" and missing_shares.any():
            missing_bytes = missing_shares * (block.size_bytes - block.proof_bytes)
            requests = (missing_shares > 0) * (1.0 + extra_round_trips(missing_bytes, window_bytes))
            size_bytes = np.take(size_bytes + missing_bytes, network.receivers)
            round_trips = np.take(round_trips + requests, network.receivers)
        transfer_s: Floats = size_bytes * s_per_byte
        transfer_s += self._offer_s
        transfer_s += round_trips * self._round_trip_s
        return transfer_s


NETWORKS = CommonDraws[RelayNetwork](most_items=300_000)
"""Counted in outbound links."""


def relay_network(scenario: BitcoinScenario, random: np.random.Generator) -> RelayNetwork:
    key = repr((scenario.network, scenario.node, scenario.relay, len(scenario.mining.shares)))
    links = scenario.network.nodes * scenario.network.peers
    return NETWORKS.get(random, key, links, lambda: _draw_network(scenario, random))


def _draw_network(scenario: BitcoinScenario, random: np.random.Generator) -> RelayNetwork:
    network, pools = build_network(scenario.network, random), len(scenario.mining.shares)
    node_slowness = slowness(scenario.node, network.nodes, random)
    lag_s = scenario.node.lag_s * random.lognormal(0, scenario.node.lag_spread, network.nodes)
    node_slowness[:pools], lag_s[:pools] = 1, 0  # The first nodes are the pools' own.
    return RelayNetwork(network, scenario.relay, node_slowness, lag_s, random)
