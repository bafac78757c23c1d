"""Bounds on Ethereum's late votes and missed slots, from the mean block on an idle network."""

from collections.abc import Mapping

import numpy as np

from pqcinblock.chains import proofs
from pqcinblock.chains.costs import add, times
from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.chains.ethereum.traffic import execution_ms, signers_of, traffic_of
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.ethereum.market import MIN_BASE_FEE_WEI
from pqcinblock.simulator.ethereum.metrics import DECLARATION
from pqcinblock.simulator.ethereum.nodes import Nodes
from pqcinblock.simulator.ethereum.slots import idle_spare_s, late_share
from pqcinblock.simulator.shared.outlook import Load, Outlook

SMALLER, LARGER = 0.8, 1.25
"""Assumption: these sizes cover how blocks vary around the mean, and wait for earlier ones."""


class EthereumOutlook(Outlook):
    bounded_below = ("late_rate",)

    def __init__(self, conditions: EthereumConditions) -> None:
        super().__init__(DECLARATION)
        self._scenario, self._nodes = conditions.scenario, Nodes(conditions, 0)

    def load_of(self, conditions: EthereumConditions, scheme: Scheme) -> Load:
        scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
        cheapest = (scenario.demand.base_fee_wei / MIN_BASE_FEE_WEI) ** scenario.demand.elasticity
        tx_per_s = min(traffic.capacity.tx_per_s, cheapest * traffic.sent_tx_per_s)
        costs = add(times(traffic.mix.mean, tx_per_s * scenario.slot.seconds), traffic.per_block)
        checks = signers_of(conditions, scheme).verify(costs)
        checks_ms = checks.node_ms + proofs.verification(scenario, costs.proofs).node_ms
        return costs.wire_bytes, (checks_ms + execution_ms(scenario, costs)) / 1e3

    def _rates(self, load: Load, factor: float) -> dict[str, float]:
        slot, rates = self._scenario.slot, []
        for _, spare_s in idle_spare_s(self._scenario, self._nodes, *(factor * x for x in load)):
            # A block is dropped at worst whenever too few nodes can vote for it.
            too_few_s = np.quantile(spare_s, [1 - slot.reorg_below_votes])
            rates.append((late_share(slot, spare_s), late_share(slot, too_few_s)))
        late, dropped = np.mean(rates, axis=0).tolist()
        return {"late_rate": late, "missed_rate": slot.offline_rate + dropped}

    def at_most(self, load: Load) -> Mapping[str, float]:
        return self._rates(load, LARGER)

    def at_least(self, load: Load) -> Mapping[str, float]:
        return {"late_rate": self._rates(load, SMALLER)["late_rate"]}
