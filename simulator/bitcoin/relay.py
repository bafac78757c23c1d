"""How a block spreads: as a compact block (BIP 152), or whole."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pqcinblock.records import Floats
from pqcinblock.simulator.bitcoin.scenario import Relay
from pqcinblock.simulator.bitcoin.weight import COINBASE_BYTES
from pqcinblock.simulator.shared.network import Network, rank_within
from pqcinblock.transactions import compact_size_bytes

SHORT_ID_BYTES = 6
HEADER_AND_NONCE_BYTES = 88


def compact_block_bytes(txs: int) -> int:
    """The coinbase is sent in full."""
    return HEADER_AND_NONCE_BYTES + compact_size_bytes(txs) + SHORT_ID_BYTES * txs + COINBASE_BYTES


def extra_round_trips(size_bytes: float, window_bytes: int) -> int:
    """TCP sends one window, and twice as much after each acknowledgement."""
    if not window_bytes:
        return 0
    return max(0, math.ceil(math.log2(size_bytes / window_bytes + 1)) - 1)


@dataclass(frozen=True)
class Announced:
    """A block, with what it costs the median node."""

    txs: int
    size_bytes: float
    validation_s: float
    """When the node has seen all its transactions."""
    missing_validation_s: float
    """More, when it has not."""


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
        self._round_trip_s = 2 * network.latency_s
        self._offer_s = network.latency_s + np.where(asked, self._round_trip_s, 0)

    def misses(self, random: np.random.Generator) -> np.ndarray:
        """Which nodes lack some of a block's transactions. They tend to lack the same ones."""
        rate, count = self._relay.miss_rate, self._network.nodes
        follows = random.random(count) < math.sqrt(self._relay.miss_correlation)
        return np.where(follows, random.random(), random.random(count)) < rate

    def validated_s(self, origin: int, block: Announced, missing: np.ndarray) -> Floats:
        """When each node has the block and has validated it."""
        network = self._network
        median_s = block.validation_s + np.where(missing, block.missing_validation_s, 0)
        validation_s = self._slowness * median_s + self._lag_s
        validation_s[origin] = 0
        delay_s = validation_s.take(network.senders) * self._asked_mask
        if self._relay.mode == "legacy":
            delay_s += self._transfer_s(block.size_bytes, self._offer_s, self._queued_s_per_byte)
        else:
            compact_bytes = compact_block_bytes(block.txs)
            missing_bytes = self._relay.missing_share * block.size_bytes
            delay_s += self._transfer_s(compact_bytes, self._offer_s, network.s_per_byte)
            request_s = self._transfer_s(missing_bytes, self._round_trip_s, network.s_per_byte)
            request_s *= missing.astype(float).take(network.receivers)
            delay_s += request_s
        validated_s: Floats = network.arrival_s(origin, delay_s) + validation_s
        return validated_s

    @cached_property
    def _queued_s_per_byte(self) -> Floats:
        """A whole block goes to one peer after another."""
        return self._network.upload_turn * self._network.s_per_byte

    def _transfer_s(self, size_bytes: float, messages_s: Floats, s_per_byte: Floats) -> Floats:
        transfer_s: Floats = size_bytes * s_per_byte
        transfer_s += messages_s
        if trips := extra_round_trips(size_bytes, self._relay.tcp_window_bytes):
            transfer_s += trips * self._round_trip_s
        return transfer_s
