"""Bitcoin's metrics that follow from the rules and the workload."""

import math

from pqcinblock.chains.elasticity import fee_rise
from pqcinblock.chains.scenario import SECONDS_PER_MONTH
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.bitcoin import costs
from pqcinblock.simulator.bitcoin.costs import BitcoinConditions, BitcoinTraffic
from pqcinblock.simulator.bitcoin.relay import compact_block_bytes, miss_chance
from pqcinblock.simulator.bitcoin.validation import handling_ms
from pqcinblock.simulator.chain import Figures
from pqcinblock.simulator.shared import proofs

ANNOUNCEMENT_BYTES = 36  # An entry of an `inv` message.


def _relay_bytes_per_s(traffic: BitcoinTraffic, tx_per_s: float) -> float:
    """The mean node sends what it receives. A transaction is announced once on each link."""
    scenario, mean = traffic.scenario, traffic.mix.mean
    relay, interval_s = scenario.relay, scenario.mining.interval_s
    txs = tx_per_s * interval_s
    txs_bytes, block_bytes = txs * mean.size_bytes, traffic.per_block.size_bytes
    if relay.mode == "legacy":
        block_bytes += txs_bytes
    else:
        proof_bytes = traffic.per_block.proofs * scenario.aggregation.proof_bytes
        block_bytes = (compact_block_bytes(round(txs)) + proof_bytes) * max(
            1, relay.high_bandwidth_peers
        )
        block_bytes += miss_chance(relay, txs) * relay.missing_share * txs_bytes
    tx_bytes = mean.relay_bytes + scenario.network.peers * ANNOUNCEMENT_BYTES
    return float(2 * (tx_per_s * tx_bytes + block_bytes / interval_s))


def _fees(conditions: BitcoinConditions, traffic: BitcoinTraffic) -> Figures:
    """Under overload, the fee for a transaction rises until only the capacity is asked for."""
    demand, today = conditions.scenario.demand, costs.traffic_of(conditions, None)
    rise, today_rise = (
        fee_rise(max(1, each.sent_tx_per_s / each.capacity.tx_per_s), demand.elasticity)
        for each in (traffic, today)
    )
    heavier = traffic.mix.mean.weight / today.mix.mean.weight
    figures = {"fee_vs_today": (max(heavier, rise) if rise > 1 else heavier) / today_rise}
    clearing = demand.fee_median_sat_vb * rise / heavier if rise > 1 else 0
    return figures | {"clearing_fee_sat_vb": clearing}


def figures_of(conditions: BitcoinConditions, scheme: Scheme) -> Figures:
    scenario, traffic = conditions.scenario, costs.traffic_of(conditions, scheme)
    signers, mean = costs.signers(conditions, scheme), traffic.mix.mean
    capacity, interval_s = traffic.capacity.tx_per_s, scenario.mining.interval_s
    load = traffic.sent_tx_per_s / capacity if capacity else math.inf
    relayed = proofs.as_relayed(mean)
    verify_ms = signers.verify(relayed).one_core_ms / scenario.node.speed
    figures = {
        "capacity_tx_per_s": capacity,
        "lost_rate": traffic.mix.lost_share,
        "load": load,
        "overloaded": float(load >= 1),
        "cost_per_tx": mean.weight,
        "sign_ms_per_tx": signers.sign_ms(relayed),
        "admission_ms_per_tx": verify_ms + handling_ms(scenario.node, 1, mean.relay_bytes),
    }
    if scenario.spend.sharing != "none":
        figures["linked_input_rate"] = mean.linked_inputs / mean.inputs
    if not capacity:
        return figures
    relay_bytes_per_s = _relay_bytes_per_s(traffic, min(capacity, traffic.sent_tx_per_s))
    return (
        figures
        | _fees(conditions, traffic)
        | {"full_block_bytes": traffic.full_block_bytes}
        | {"relay_gb_per_month": relay_bytes_per_s * SECONDS_PER_MONTH / 1e9}
        | proofs.proving(scenario, mean.proven_signatures * capacity * interval_s, interval_s)
    )
