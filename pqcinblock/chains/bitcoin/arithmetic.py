"""Bitcoin's metrics that follow from the rules and the workload."""

import math

from pqcinblock.chains import proofs
from pqcinblock.chains.bitcoin.scenario import BitcoinConditions
from pqcinblock.chains.bitcoin.traffic import (
    BitcoinTraffic,
    mean_weight_before,
    signers_of,
    traffic_of,
)
from pqcinblock.chains.bitcoin.weight import compact_block_bytes
from pqcinblock.chains.elasticity import fee_rise
from pqcinblock.chains.figures import Figures
from pqcinblock.chains.scenario import SECONDS_PER_MONTH
from pqcinblock.core.records import Scheme

ANNOUNCEMENT_BYTES = 36  # An entry of an `inv` message.


def _relay_bytes_per_s(traffic: BitcoinTraffic) -> float:
    """The mean node sends what it receives. A transaction is announced once on each link."""
    scenario, mean = traffic.scenario, traffic.mix.mean
    relay, interval_s = scenario.relay, scenario.mining.interval_s
    tx_per_s = min(traffic.capacity.tx_per_s, traffic.sent_tx_per_s)
    txs = tx_per_s * interval_s
    txs_bytes = txs * mean.size_bytes
    if relay.mode == "legacy":
        block_bytes = traffic.per_block.size_bytes + txs_bytes
    else:
        proof_bytes = traffic.per_block.proofs * scenario.aggregation.proof_bytes
        copies = max(1, relay.high_bandwidth_peers)
        block_bytes = copies * (compact_block_bytes(round(txs)) + proof_bytes)
        block_bytes += relay.miss_chance(txs) * relay.missing_share * txs_bytes
    tx_bytes = mean.relay_bytes + scenario.network.peers * ANNOUNCEMENT_BYTES
    return 2 * (tx_per_s * tx_bytes + block_bytes / interval_s)


def _rise_under_overload(traffic: BitcoinTraffic) -> float:
    """The fee for a transaction rises until only the capacity is asked for."""
    load = traffic.sent_tx_per_s / traffic.capacity.tx_per_s
    return fee_rise(max(1, load), traffic.scenario.demand.elasticity)


def _fees(traffic: BitcoinTraffic, today: BitcoinTraffic) -> Figures:
    rise, today_rise = _rise_under_overload(traffic), _rise_under_overload(today)
    heavier = traffic.mix.mean.weight / today.mix.mean.weight
    if rise <= 1:
        return {"fee_vs_today": heavier / today_rise, "clearing_fee_sat_vb": 0}
    return {
        "fee_vs_today": max(heavier, rise) / today_rise,
        "clearing_fee_sat_vb": traffic.scenario.demand.fee_median_sat_vb * rise / heavier,
    }


def figures_of(conditions: BitcoinConditions, scheme: Scheme) -> Figures:
    scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
    signers, mean = signers_of(conditions, scheme), traffic.mix.mean
    capacity, interval_s = traffic.capacity.tx_per_s, scenario.mining.interval_s
    load = traffic.sent_tx_per_s / capacity if capacity else math.inf
    relayed = proofs.as_relayed(mean)
    node = scenario.node
    verify_ms = signers.verify(relayed).one_core_ms / node.speed + node.scripts_ms(mean.inputs)
    figures = {
        "capacity_tx_per_s": capacity,
        "lost_rate": traffic.mix.lost_share,
        "load": load,
        "overloaded": float(load >= 1),
        "cost_per_tx": mean.weight,
        "cost_per_tx_before": mean_weight_before(conditions, scheme),
        "sign_ms_per_tx": signers.sign_ms(relayed),
        "admission_ms_per_tx": verify_ms + node.handling_ms(1.0, mean.inputs, mean.relay_bytes),
    }
    if scheme and scenario.spend.sharing != "none":
        figures["linked_input_rate"] = mean.linked_inputs / mean.inputs
    if not capacity:
        return figures
    figures |= _fees(traffic, traffic_of(conditions.today, None))
    figures["full_block_bytes"] = traffic.full_block_bytes
    figures["relay_gb_per_month"] = _relay_bytes_per_s(traffic) * SECONDS_PER_MONTH / 1e9
    proven_signatures = mean.proven_signatures * capacity * interval_s
    return figures | proofs.proving(scenario, proven_signatures, interval_s)
