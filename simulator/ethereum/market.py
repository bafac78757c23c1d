"""The fee market: the base fee rations demand, and those who accept it queue in order."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.records import Floats
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.mix import GAS, STATE_GAS, TXS, EthereumMix
from pqcinblock.simulator.ethereum.scenario import EthereumScenario

# No more than this many times the capacity is sent, or waits, however low the fee falls.
SURGE, QUEUE_SLOTS = 4, 16
MIN_BASE_FEE_WEI = 8  # EIP-1559's integer division stops a falling fee here.


@dataclass(frozen=True, eq=False)
class Payload:
    count: int
    amounts: Floats
    wait_s: float
    """Summed over its transactions."""


class Market:
    def __init__(
        self, scenario: EthereumScenario, mix: EthereumMix, random: np.random.Generator
    ) -> None:
        self._scenario, self._mix, self._random = scenario, mix, random
        demand, amounts = scenario.demand, mix.mix.amounts
        today_gas = amounts[: len(amounts) // 2, GAS].mean()
        # The base fee at which a transaction costs what it does today, and demand is today's.
        self._reference_wei = demand.base_fee_wei * today_gas / mix.mix.mean[[GAS, STATE_GAS]].sum()
        balance = (demand.tx_per_s / mix.capacity_tx_per_s) ** (1 / demand.elasticity)
        self.base_fee_wei = max(MIN_BASE_FEE_WEI, round(self._reference_wei * balance))
        self._queue_limit = 100 + round(QUEUE_SLOTS * mix.capacity_tx_per_s * scenario.slot.seconds)
        self.rows, self.arrived_s = np.empty(0, dtype=np.int64), np.empty(0)

    def admit(self, start_s: float, end_s: float) -> None:
        demand = self._scenario.demand
        rate = demand.tx_per_s * (self._reference_wei / self.base_fee_wei) ** demand.elasticity
        rate = min(rate, SURGE * self._mix.capacity_tx_per_s)
        count = self._random.poisson(rate * (end_s - start_s))
        rows = self._mix.mix.draw(
            min(count, max(0, self._queue_limit - self.rows.size)), self._random
        )
        rows = rows.repeat(self._mix.pieces[rows])
        arrived_s = np.sort(self._random.uniform(start_s, end_s, rows.size))
        self.rows = np.concatenate([self.rows, rows])
        self.arrived_s = np.concatenate([self.arrived_s, arrived_s])

    def build(self, now_s: float) -> Payload:
        """The head of the queue, as far as it fits. It stays queued until `confirm`."""
        amounts = self._mix.piece_amounts.take(self.rows, axis=0)
        totals = np.einsum("ij->j", amounts)
        if (totals[:TXS] > self._mix.limits).any():
            amounts = amounts[
                : (amounts[:, :TXS].cumsum(axis=0) <= self._mix.limits).all(axis=1).sum()
            ]
            totals = amounts.sum(axis=0)
        waits_s = now_s - self.arrived_s[: len(amounts)]
        return Payload(len(amounts), totals, float((amounts[:, TXS] * waits_s).sum()))

    def confirm(self, payload: Payload) -> None:
        self.rows, self.arrived_s = self.rows[payload.count :], self.arrived_s[payload.count :]
        used = round(max(payload.amounts[GAS], payload.amounts[STATE_GAS]))  # EIP-8037
        self.base_fee_wei = gas.next_base_fee(
            self.base_fee_wei, used, self._scenario.block.gas_limit
        )
