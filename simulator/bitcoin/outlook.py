"""An upper bound on Bitcoin's stale rate, from one full block that every node lacks a part of."""

from collections.abc import Mapping

import numpy as np

from pqcinblock.chains import proofs
from pqcinblock.chains.bitcoin.scenario import BitcoinConditions
from pqcinblock.chains.bitcoin.traffic import signers_of, traffic_of
from pqcinblock.chains.costs import add, times
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.bitcoin.metrics import DECLARATION
from pqcinblock.simulator.bitcoin.relay import Announced, relay_network, rival_chance
from pqcinblock.simulator.shared.outlook import Load, Outlook

MARGIN = 2
"""Assumption: it covers other networks than the one drawn, and blocks with more checks."""


class BitcoinOutlook(Outlook):
    def __init__(self, conditions: BitcoinConditions) -> None:
        super().__init__(DECLARATION)
        self._scenario = conditions.scenario
        self._network = relay_network(self._scenario, conditions.stream("network", 0))

    def load_of(self, conditions: BitcoinConditions, scheme: Scheme) -> Load:
        scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
        node, txs = scenario.node, traffic.capacity.tx_per_s * scenario.mining.interval_s
        costs = add(times(traffic.mix.mean, txs), traffic.per_block)
        always_ms = node.handling_ms(costs.txs, costs.inputs, costs.size_bytes)
        always_ms += proofs.verification(scenario, costs.proofs).node_ms
        uncached_ms = signers_of(conditions, scheme).verify(costs).node_ms
        uncached_ms += node.scripts_ms(costs.inputs) / node.usual_speedup
        if not node.signature_cache:
            always_ms, uncached_ms = always_ms + uncached_ms, 0.0
        proof_bytes = costs.proofs * scenario.aggregation.proof_bytes
        return txs, costs.size_bytes, always_ms / 1e3, uncached_ms / 1e3, proof_bytes

    def at_most(self, load: Load) -> Mapping[str, float]:
        mining, block = self._scenario.mining, Announced(round(load[0]), *load[1:])
        missing = self._network.most_missing_shares()
        chances = []
        for origin in np.argmax(mining.shares).item(), mining.small_miner:
            validated_s = self._network.validated_s(origin, block, missing)
            chances.append(rival_chance(mining, np.maximum(validated_s, mining.fixed_delay_s)))
        return {"stale_rate": MARGIN * max(chances)}
