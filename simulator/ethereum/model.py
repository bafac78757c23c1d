"""Simulates Ethereum under one scheme, and turns its slots into metrics."""

import math

import numpy as np

from pqcinblock.chains.ethereum import arithmetic
from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.chains.ethereum.traffic import signers_of, traffic_of
from pqcinblock.chains.figures import Figures
from pqcinblock.chains.scenario import SECONDS_PER_YEAR
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.ethereum.slots import Beacon
from pqcinblock.simulator.shared.verification_times import DrawnVerification


class EthereumModel:
    def __init__(self, conditions: EthereumConditions, scheme: Scheme) -> None:
        self._conditions = conditions
        self._traffic = traffic_of(conditions, scheme)
        self._signers = signers_of(conditions, scheme)
        self._drawn = DrawnVerification(self._signers, conditions.entropy("times"))
        self._arithmetic = arithmetic.figures_of(conditions, scheme)

    def replicate(self, replication: int) -> Figures:
        scenario, figures = self._conditions.scenario, dict(self._arithmetic)
        if not figures["capacity_tx_per_s"]:
            return figures | {"tx_per_block": 0, "tx_per_s": 0, "confirmation_s": math.inf}
        beacon = Beacon(self._conditions, self._traffic, self._drawn, replication)
        beacon.run()
        duration_s, totals = scenario.blocks * scenario.slot.seconds, beacon.costs
        blocks, txs = beacon.confirmed or math.nan, totals.txs
        chain_bytes = totals.size_bytes + totals.outside_bytes
        gb_per_year = SECONDS_PER_YEAR / duration_s / 1e9
        sign_s = np.nan_to_num(figures["sign_ms_per_tx"]) / 1e3
        figures |= {
            "tx_per_block": txs / blocks,
            "tx_per_s": txs / duration_s,
            "priced_out_rate": max(0, 1 - txs / duration_s / scenario.demand.tx_per_s),
            "block_gas": totals.gas / blocks,
            "block_bytes": chain_bytes / blocks,
            "confirmation_s": sign_s + beacon.wait_s / txs if txs else math.inf,
            "missed_rate": 1 - beacon.confirmed / scenario.blocks,
            "orphaned_rate": (beacon.proposed - beacon.confirmed) / scenario.blocks,
            "storage_gb_per_year": chain_bytes * gb_per_year,
            "key_state_gb_per_year": totals.stored_key_bytes * gb_per_year,
        }
        figures |= {name: total / beacon.proposed for name, total in beacon.figures.items()}
        verify_ms = figures.get("verify_ms", math.nan)
        return figures | self._signers.energy(self._traffic.mix.mean, verify_ms)
