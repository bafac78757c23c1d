"""Simulates Bitcoin under one scheme: demand fills blocks, and the network races over them."""

import math
from collections.abc import Sequence

import numpy as np

from pqcinblock.records import Scheme
from pqcinblock.simulator.bitcoin import costs
from pqcinblock.simulator.bitcoin.costs import BitcoinConditions, BitcoinCosts
from pqcinblock.simulator.bitcoin.demand import serve
from pqcinblock.simulator.bitcoin.relay import Announced, RelayNetwork
from pqcinblock.simulator.bitcoin.validation import Validation, handling_ms, sync_hours, validate
from pqcinblock.simulator.chain import Figures
from pqcinblock.simulator.scenario import SECONDS_PER_YEAR
from pqcinblock.simulator.shared.mining import MinedBlock, Race
from pqcinblock.simulator.shared.network import build_network
from pqcinblock.simulator.shared.node import slowness


class BitcoinModel:
    def __init__(self, conditions: BitcoinConditions, scheme: Scheme) -> None:
        self._conditions, self._scenario = conditions, conditions.scenario
        self._traffic = costs.traffic_of(conditions, scheme)
        self._signers = costs.signers(conditions, scheme)
        has_cache = self._scenario.node.signature_cache
        # Shares of a block's signatures: that every node checks, and that a miss adds.
        self._always_checked = 0.0 if has_cache else 1.0
        self._checked_on_miss = self._scenario.relay.missing_share if has_cache else 0.0

    def _arithmetic(self) -> Figures:
        scenario, mean = self._scenario, self._traffic.mix.mean
        capacity = self._traffic.capacity.tx_per_s
        load = self._traffic.sent_tx_per_s / capacity if capacity else math.inf
        verify_ms = self._signers.verify(mean).one_core_ms / scenario.node.speed
        return {
            "capacity_tx_per_s": capacity,
            "lost_rate": self._traffic.mix.lost_share,
            "load": load,
            "overloaded": float(load >= 1),
            "cost_per_tx": mean.weight,
            "sign_ms_per_tx": self._signers.sign_ms(mean),
            "admission_ms_per_tx": verify_ms + handling_ms(scenario.node, 1, mean.size_bytes),
        }

    def replicate(self, replication: int) -> Figures:
        scenario, demand, stream = self._scenario, self._scenario.demand, self._conditions.stream
        figures = self._arithmetic()
        if not figures["capacity_tx_per_s"]:
            return figures | {"tx_per_block": 0, "tx_per_s": 0, "confirmation_s": math.inf}
        is_overloaded = figures["overloaded"] > 0
        followed = demand.overload_blocks if is_overloaded else demand.settle_blocks
        served = serve(self._traffic, max(scenario.blocks, followed), stream("demand", replication))
        blocks = served.blocks
        validation = validate(scenario.node, self._signers, blocks, stream("windows", replication))
        wait_s = figures["sign_ms_per_tx"] / 1e3 + demand.relay_s + served.wait_s
        blocks_per_year = SECONDS_PER_YEAR / scenario.mining.interval_s
        usually_checked = self._always_checked + scenario.relay.miss_rate * self._checked_on_miss
        warm_ms, signatures_ms = validation.warm_ms.mean(), validation.signatures_ms.mean()
        block_bytes = blocks.size_bytes.mean()
        figures |= {
            "tx_per_block": blocks.txs.mean(),
            "tx_per_s": blocks.txs.mean() / scenario.mining.interval_s,
            "block_bytes": block_bytes,
            "full_block_bytes": self._traffic.full_block_bytes,
            # Under overload the queue never clears, and the wait of the confirmed would mislead.
            "confirmation_s": math.inf if is_overloaded else wait_s,
            "backlog_txs": served.backlog_txs,
            "evicted_rate": served.evicted_rate,
            "fee_per_tx_sat": served.fee_sat,
            "verify_ms": validation.verify_ms.mean(),
            "validation_ms": warm_ms + usually_checked * signatures_ms,
            "validation_cold_ms": warm_ms + signatures_ms,
            "validation_warm_ms": warm_ms + self._always_checked * signatures_ms,
            "storage_gb_per_year": block_bytes * blocks_per_year / 1e9,
        }
        past_tx = BitcoinCosts(ecdsa_signatures=scenario.sync.history_signatures_per_tx)
        today_tx_ms = self._signers.verify(past_tx).node_ms
        figures |= sync_hours(scenario, block_bytes, validation, today_tx_ms)
        return figures | self._race(blocks, validation, replication)

    def _relay_network(self, random: np.random.Generator) -> RelayNetwork:
        scenario, pools = self._scenario, len(self._scenario.mining.shares)
        network = build_network(scenario.network, random)
        node_slowness = slowness(scenario.node, network.nodes, random)
        lag_s = scenario.node.lag_s * random.lognormal(0, scenario.node.lag_spread, network.nodes)
        node_slowness[:pools], lag_s[:pools] = 1, 0  # The first nodes are the pools' own.
        return RelayNetwork(network, scenario.relay, node_slowness, lag_s, random)

    def _race(self, blocks: BitcoinCosts, validation: Validation, replication: int) -> Figures:
        mining, random = self._scenario.mining, self._conditions.stream("network", replication)
        pools, relay = len(mining.shares), self._relay_network(random)
        reached_s = []

        def delays_s(block: MinedBlock) -> Sequence[float]:
            index = block.height - 1  # Rivals for one height hold much the same transactions.
            signatures_s = validation.signatures_ms[index] / 1e3
            announced = Announced(
                txs=round(blocks.txs[index]),
                size_bytes=blocks.size_bytes[index],
                validation_s=validation.warm_ms[index] / 1e3 + self._always_checked * signatures_s,
                missing_validation_s=self._checked_on_miss * signatures_s,
            )
            validated_s = relay.validated_s(block.miner, announced, relay.misses(random))
            reached_s.append(np.quantile(validated_s, [0.5, 0.9]))
            if mining.fixed_delay_s:
                return [mining.fixed_delay_s] * pools
            return list(validated_s[:pools])

        race = Race(mining.shares, mining.interval_s)
        finds = self._conditions.stream("mining", replication)
        race.run(finds.exponential(mining.interval_s, self._scenario.blocks), finds, delays_s)
        half_s, most_s = np.mean(reached_s, axis=0)
        return {
            "propagation_p50_s": half_s,
            "propagation_p90_s": most_s,
            "stale_rate": race.expected_stale_rate,
            "stale_rate_counted": race.counted_stale_rate,
        } | {
            f"stale_rate_pool_{pool + 1}": race.expected_stale_rate_of(pool)
            for pool in range(pools)
        }
