"""Bitcoin's figures that are arithmetic: broken limits and re-signed blocks."""

import math

from pqcinblock.records import Scheme, SignatureProfile
from pqcinblock.simulator.bitcoin import costs, weight
from pqcinblock.simulator.bitcoin.costs import BitcoinConditions, BitcoinCosts
from pqcinblock.simulator.chain import Row, names_of_broken
from pqcinblock.simulator.costs import CostTable, between
from pqcinblock.transactions import WITNESS_SCALE, BitcoinTx, Block


def limits_row(conditions: BitcoinConditions, profile: SignatureProfile) -> Row:
    traffic = costs.traffic_of(conditions, profile)
    signing, mix = costs.signing_of(conditions.scenario, profile), traffic.mix
    simple = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing)
    is_heavy = mix.rows.columns.weight > weight.MAX_STANDARD_WEIGHT
    full_block_bytes = round(traffic.room_weight * mix.mean.size_bytes / mix.mean.weight)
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


def replay_row(conditions: BitcoinConditions, scheme: Scheme, block: Block[BitcoinTx]) -> Row:
    scenario = conditions.scenario

    def total(signing: weight.Signing | None) -> BitcoinCosts:
        return CostTable.of(BitcoinCosts, (costs.tx_costs(tx, signing) for tx in block.txs)).total()

    mined = totals = total(None)
    if scheme:
        totals = between(mined, total(costs.signing_of(scenario, scheme)), scenario.adoption)
    frame_bytes = block.size_bytes - mined.size_bytes  # The header and the count.
    block_weight = round(WITNESS_SCALE * frame_bytes + totals.weight)
    fullness = block_weight / scenario.block.weight_limit
    signers = costs.signers(conditions, scheme)
    return {
        "signatures": round(signers.count(totals)),
        "size_bytes": round(frame_bytes + totals.size_bytes),
        "weight": block_weight,
        "blocks_needed": math.ceil(fullness),
        "verify_ms": signers.verify(totals).one_core_ms,
        "share_of_block_limit": fullness,
    }
