"""Bitcoin's worst valid blocks. A script can check one signature many times."""

import math
from collections.abc import Iterator

import numpy as np

from pqcinblock.chains.schemes import parts_of
from pqcinblock.core.records import Scheme
from pqcinblock.datasets import catalogue
from pqcinblock.simulator.bitcoin import weight
from pqcinblock.simulator.bitcoin.costs import BitcoinConditions
from pqcinblock.simulator.bitcoin.relay import Announced, RelayNetwork
from pqcinblock.simulator.bitcoin.validation import handling_ms
from pqcinblock.simulator.chain import Row
from pqcinblock.simulator.shared import proofs
from pqcinblock.simulator.shared.node import speedup
from pqcinblock.simulator.shared.worst_time import WorstTime, worst_time

ORIGINS = 3
"""The largest pools, each of which is taken to have mined the block."""


def worst_blocks(conditions: BitcoinConditions, scheme: Scheme) -> Iterator[Row]:
    """Upper bounds: the whole weight limit is witness."""
    scenario, schnorr = conditions.scenario, conditions.baselines[catalogue.SCHNORR]
    profiles = [part.profile for part in parts_of(conditions, scheme) if part.share] or [schnorr]
    profile = max(profiles, key=lambda each: worst_time(each).check_ms)
    # Below a discount of 1, an attacker buys budget with ordinary witness bytes.
    discount = max(1.0, scenario.block.witness_discount) if scheme else 1
    charge = scenario.spend.check_cost if scheme else weight.CHECK_COST_BYTES
    signature_bytes = profile.whole_sizes[1] if scheme else weight.SCHNORR_SIGNATURE_BYTES
    size_bytes, time = math.floor(discount * scenario.block.weight_limit), worst_time(profile)

    def parity(own_ms: float, today_ms: float) -> int:
        return math.ceil(
            round(weight.CHECK_COST_BYTES * discount * own_ms / max(today_ms, 1e-9), 9)
        )

    prices = {
        "charge": charge,
        "parity_charge": parity(time.check_ms, worst_time(schnorr).check_ms),
        "parity_charge_at_mean": parity(profile.verify.mean_ms, schnorr.verify.mean_ms),
        "charge_unit": "witness bytes",
    }
    counts = {
        "checks": size_bytes // charge,
        "bytes": size_bytes // max(charge, weight.item_bytes(signature_bytes)),
    }
    threads = speedup(scenario.node, profile)
    if scheme and scenario.aggregation.is_on and proofs.is_proven(profile):
        size_bytes, counts, prices = scenario.block.weight_limit, dict.fromkeys(counts, 1), {}
        time, threads = WorstTime(scenario.aggregation.verify_ms, "the block's proof"), 1
    for filled_with, checks in counts.items():
        verify_ms = checks * time.check_ms
        node_ms = verify_ms / threads / scenario.node.speed + handling_ms(
            scenario.node, 1, size_bytes
        )
        yield prices | {
            "filled_with": filled_with,
            "checks": checks,
            "size_bytes": size_bytes,
            "check_ms": time.check_ms,
            "time_basis": time.basis,
            "verify_ms": verify_ms,
            "validation_ms": node_ms,
            "fallback": proofs.fallback_of(conditions, scheme),
        }


def relay_of(conditions: BitcoinConditions, network: RelayNetwork, block: Row) -> Row:
    """No mempool has the block's transactions, so every node fetches and checks them all."""
    mining = conditions.scenario.mining
    announced = Announced(1, block["size_bytes"], block["validation_ms"] / 1e3, 0)
    shares = np.array(mining.shares) / sum(mining.shares)
    everyone, figures = np.ones(conditions.scenario.network.nodes), []
    for origin in np.argsort(-shares, kind="stable")[:ORIGINS]:
        validated_s = network.validated_s(origin, announced, everyone)
        rival = -np.expm1(-shares @ validated_s[: shares.size] / mining.interval_s)
        figures.append((np.quantile(validated_s, 0.9), rival))
    most_s, stale_rate = np.mean(figures, axis=0).tolist()
    return {"propagation_p90_s": most_s, "stale_rate": stale_rate}
