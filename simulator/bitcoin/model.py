"""Simulates Bitcoin under one scheme: demand fills blocks, and the network races over them."""

import math
from collections.abc import Sequence

import numpy as np

from pqcinblock.records import Floats, SignatureProfile
from pqcinblock.simulator.bitcoin.demand import serve
from pqcinblock.simulator.bitcoin.mix import BYTES, TXS, WEIGHT, BitcoinSetting, build_mix
from pqcinblock.simulator.bitcoin.relay import COINBASE_BYTES, Announced, RelayNetwork
from pqcinblock.simulator.bitcoin.validation import (
    Validation,
    Validator,
    handling_ms,
    signers,
    sync_hours,
)
from pqcinblock.simulator.mining import Block, Race
from pqcinblock.simulator.network import build_network
from pqcinblock.simulator.node import slowness, speedup
from pqcinblock.simulator.parameters import SECONDS_PER_YEAR
from pqcinblock.simulator.task import Metrics

HEADER_BYTES = 80


class BitcoinModel:
    """`profile` is None for the chain as it is today."""

    def __init__(self, setting: BitcoinSetting, profile: SignatureProfile | None) -> None:
        self._setting, self._scenario = setting, setting.scenario
        self._mix = build_mix(setting, profile)
        self._validator = Validator(setting, profile)
        mean, node = self._mix.mix.mean, setting.scenario.node
        counted = signers(setting, profile).items()
        self._sign_ms = sum(mean[column] * signer.sign_ms for column, signer in counted)
        verify_ms = sum(mean[column] * signer.verify.mean_ms for column, signer in counted)
        self._admission_ms = verify_ms / node.speed + float(handling_ms(node, 1, mean[BYTES]))
        as_mined = self._mix.mix.amounts[: len(setting.workload)].mean(axis=0)
        self._today_tx_ms = sum(
            as_mined[column] * signer.verify.mean_ms / speedup(node, signer) / node.speed
            for column, signer in counted
        )

    def replicate(self, replication: int) -> Metrics:
        scenario, capacity = self._scenario, self._mix.capacity_tx_per_s
        load = scenario.demand.tx_per_s / capacity if capacity else math.inf
        metrics = {
            "capacity_tx_per_s": capacity,
            "load": load,
            "overloaded": float(load >= 1),
            "cost_per_tx": self._mix.mix.mean[WEIGHT],
            "sign_ms_per_tx": self._sign_ms,
            "admission_ms_per_tx": self._admission_ms,
        }
        if not self._mix.fits:
            return metrics | {"tx_per_block": 0, "tx_per_s": 0, "confirmation_s": math.inf}
        demand = scenario.demand
        count = max(scenario.blocks, demand.overload_blocks if load >= 1 else demand.settle_blocks)
        served = serve(self._setting, self._mix, count, replication)
        blocks = served.blocks
        blocks[:, BYTES] += HEADER_BYTES + COINBASE_BYTES
        validation = self._validator.validate(blocks, self._setting.stream("windows", replication))
        wait_s = self._sign_ms / 1e3 + scenario.demand.relay_s + served.wait_s
        per_year = SECONDS_PER_YEAR / scenario.mining.interval_s
        always, when_missing = self._uncached_shares()
        uncached = always + scenario.relay.miss_rate * when_missing
        warm_ms, signatures_ms = validation.warm_ms.mean(), validation.signatures_ms.mean()
        metrics |= {
            "tx_per_block": blocks[:, TXS].mean(),
            "tx_per_s": blocks[:, TXS].mean() / scenario.mining.interval_s,
            "block_bytes": blocks[:, BYTES].mean(),
            # Under overload the queue never clears, and the lucky few's wait would mislead.
            "confirmation_s": math.inf if load >= 1 else wait_s,
            "backlog_txs": served.backlog_txs,
            "evicted_rate": served.evicted_rate,
            "fee_per_tx_sat": served.fee_sat,
            "verify_ms": validation.verify_ms.mean(),
            "validation_ms": warm_ms + uncached * signatures_ms,
            "validation_cold_ms": warm_ms + signatures_ms,
            "validation_warm_ms": warm_ms + always * signatures_ms,
            "storage_gb_per_year": blocks[:, BYTES].mean() * per_year / 1e9,
        }
        metrics |= sync_hours(scenario, blocks, validation, self._today_tx_ms)
        return metrics | self._race(blocks, validation, replication)

    def _uncached_shares(self) -> tuple[float, float]:
        """Of a block's signatures: those that every node checks, and more after a miss."""
        if not self._scenario.node.signature_cache:
            return 1.0, 0.0
        return 0.0, self._scenario.relay.missing_share

    def _race(self, blocks: Floats, validation: Validation, replication: int) -> Metrics:
        scenario, mining = self._scenario, self._scenario.mining
        pools, random = len(mining.shares), self._setting.stream("network", replication)
        network = build_network(scenario.network, random)
        node_slowness = slowness(scenario.node, network.nodes, random)
        lag_s = scenario.node.lag_s * random.lognormal(0, scenario.node.lag_spread, network.nodes)
        node_slowness[:pools], lag_s[:pools] = 1, 0  # The first nodes are the pools' own.
        relay = RelayNetwork(network, scenario.relay, node_slowness, lag_s, random)
        always, when_missing = self._uncached_shares()
        reached_s = []

        def delays_s(block: Block) -> Sequence[float]:
            index = block.height - 1  # Rivals for one height hold much the same transactions.
            signatures_s = validation.signatures_ms[index] / 1e3
            announced = Announced(
                txs=round(blocks[index, TXS]),
                size_bytes=blocks[index, BYTES],
                validation_s=validation.warm_ms[index] / 1e3 + always * signatures_s,
                missing_validation_s=when_missing * signatures_s,
            )
            validated_s = relay.validated_s(block.miner, announced, relay.misses(random))
            reached_s.append(np.quantile(validated_s, [0.5, 0.9]))
            return (
                [mining.fixed_delay_s] * pools
                if mining.fixed_delay_s
                else list(validated_s[:pools])
            )

        race, luck = (
            Race(mining.shares, mining.interval_s),
            self._setting.stream("mining", replication),
        )
        race.run(luck.exponential(mining.interval_s, scenario.blocks), luck, delays_s)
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
