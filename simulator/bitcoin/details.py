"""Bitcoin's figures that are arithmetic: broken limits, and re-signed blocks and transactions."""

import math

from pqcinblock.chains.schemes import lead_of
from pqcinblock.core.counts import WITNESS_SCALE, BitcoinCounts, Block
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.simulator.bitcoin import costs, weight
from pqcinblock.simulator.bitcoin.costs import BitcoinConditions
from pqcinblock.simulator.chain import Row, names_of_broken
from pqcinblock.simulator.costs import add
from pqcinblock.simulator.shared import proofs


def limits_row(conditions: BitcoinConditions, profile: SignatureProfile) -> Row:
    traffic, profile = costs.traffic_of(conditions, profile), lead_of(conditions, profile)
    signing, mix = costs.signing_of(conditions.scenario, profile), traffic.mix
    simple = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing)
    is_heavy = mix.rows.columns.weight > weight.MAX_STANDARD_WEIGHT
    full_block_bytes = round(traffic.full_block_bytes)
    broken = {
        "520-byte element": max(profile.whole_sizes) > weight.MAX_ELEMENT_BYTES,
        "80-byte standard item": signing.signature_bytes > weight.MAX_STANDARD_ITEM_BYTES,
        "standard weight": simple.weight > weight.MAX_STANDARD_WEIGHT,
        "message size": full_block_bytes > weight.MAX_MESSAGE_BYTES,
        "block weight": simple.weight > traffic.room_weight,
    }
    return {
        "simple_tx_bytes": simple.size_bytes,
        "simple_tx_weight": simple.weight,
        "simple_tx_per_block": int(traffic.room_weight // simple.weight),
        "full_block_bytes": full_block_bytes,
        "share_over_standard_weight": float(mix.shares[is_heavy].sum()),
        "limits_broken": names_of_broken(broken),
    }


def replay_row(conditions: BitcoinConditions, scheme: Scheme, block: Block[BitcoinCounts]) -> Row:
    scenario = conditions.scenario

    mined = costs.total_costs(conditions, None, block.txs, 0)
    totals = costs.total_costs(conditions, scheme, block.txs, scenario.adoption)
    if totals.proven_signatures and not block.is_loose:
        totals = add(totals, costs.proof_costs(scenario))
    frame_bytes = block.size_bytes - mined.size_bytes  # The header and the count.
    block_weight = round(WITNESS_SCALE * frame_bytes + totals.weight)
    fullness = block_weight / scenario.block.weight_limit
    signers, payments = costs.signers(conditions, scheme), block.txs[0 if block.is_loose else 1 :]
    return {
        "signatures": round(signers.count(proofs.as_relayed(totals))),
        "size_bytes": round(frame_bytes + totals.size_bytes),
        "weight": block_weight,
        "blocks_needed": math.ceil(fullness),
        "verify_ms": signers.verify(totals).one_core_ms
        + proofs.verification(scenario, totals.proofs).one_core_ms,
        "share_of_block_limit": fullness,
        "fallback": proofs.fallback_of(conditions, scheme),
        "inputs": sum(tx.inputs for tx in payments),
        "same_key_inputs": sum(spend.repeats_key for tx in payments for spend in tx.spends),
    }


def cost_rows(conditions: BitcoinConditions, scheme: Scheme, tx: BitcoinCounts) -> list[Row]:
    """A proven transaction pays its share of the proof, as it would in a full block."""
    own, scenario = costs.total_costs(conditions, scheme, [tx], adoption=1), conditions.scenario
    room_weight = scenario.block.weight_limit - costs.block_costs(scenario, False).weight
    proof_weight = costs.proof_costs(scenario).weight if own.proven_signatures else 0
    vbytes = math.ceil(own.weight / WITNESS_SCALE)
    left = max(0, 1 - proof_weight / room_weight)
    row = {
        "size_bytes": own.size_bytes,
        "weight": own.weight,
        "vbytes": vbytes,
        "fee_unit": "sat",
        "cost": own.weight / left if left else math.inf,
        "charged_units": vbytes / left if left else math.inf,
        "fits": own.weight + proof_weight <= room_weight,
        "fallback": proofs.fallback_of(conditions, scheme),
    }
    return [row]
