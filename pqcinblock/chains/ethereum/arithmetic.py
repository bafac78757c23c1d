"""Ethereum's metrics that follow from the rules and the workload."""

from pqcinblock.chains import proofs
from pqcinblock.chains.elasticity import fee_rise
from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.chains.ethereum.traffic import EthereumTraffic, signers_of, traffic_of
from pqcinblock.chains.figures import Figures
from pqcinblock.chains.scenario import SECONDS_PER_MONTH
from pqcinblock.core.records import Scheme


def _relay_bytes_per_s(traffic: EthereumTraffic) -> float:
    """The mean node sends what it receives: each transaction once, and each block's copies."""
    scenario, mean, tx_per_s = traffic.scenario, traffic.mix.mean, traffic.capacity.tx_per_s
    wire_bytes = traffic.per_block.wire_bytes + tx_per_s * scenario.slot.seconds * mean.wire_bytes
    block_bytes = wire_bytes * scenario.gossip.copies(wire_bytes)
    return 2 * (tx_per_s * mean.relay_bytes + block_bytes / scenario.slot.seconds)


def figures_of(conditions: EthereumConditions, scheme: Scheme) -> Figures:
    scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
    mean, capacity, slot_s = traffic.mix.mean, traffic.capacity.tx_per_s, scenario.slot.seconds
    figures = {
        "capacity_tx_per_s": capacity,
        "lost_rate": traffic.mix.lost_share,
        "cost_per_tx": mean.paid_gas,
        "gas_base": mean.paid_gas - mean.bytes_gas - mean.verify_gas,
        "gas_bytes": mean.bytes_gas,
        "gas_verification": mean.verify_gas,
        "sign_ms_per_tx": signers_of(conditions, scheme).sign_ms(proofs.as_relayed(mean)),
    }
    if not capacity:
        return figures
    today = traffic_of(conditions.today, None).capacity.tx_per_s
    if today:
        figures["fee_vs_today"] = fee_rise(today / capacity, scenario.demand.elasticity)
    figures["full_block_bytes"] = traffic.full_block_bytes
    figures["relay_gb_per_month"] = _relay_bytes_per_s(traffic) * SECONDS_PER_MONTH / 1e9
    return figures | proofs.proving(scenario, mean.proven_signatures * capacity * slot_s, slot_s)
