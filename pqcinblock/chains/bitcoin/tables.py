"""Bitcoin's rows in the tables of limits, real blocks, single transactions and worst blocks."""

import math
from collections.abc import Sequence

from pqcinblock.chains import proofs
from pqcinblock.chains.bitcoin import weight
from pqcinblock.chains.bitcoin.scenario import BitcoinConditions
from pqcinblock.chains.bitcoin.signing import signing_before, signing_of
from pqcinblock.chains.bitcoin.traffic import (
    fits,
    proof_costs,
    signers_of,
    total_costs,
    traffic_of,
)
from pqcinblock.chains.costs import add, times
from pqcinblock.chains.figures import Row, names_of_broken
from pqcinblock.chains.schemes import lead_of
from pqcinblock.chains.worst_blocks import Attack, WorstBlock, WorstBlocks, ordinary_block
from pqcinblock.core.counts import WITNESS_SCALE, BitcoinCounts, Block
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets import catalogue


def limits_row(conditions: BitcoinConditions, profile: SignatureProfile) -> Row:
    traffic = traffic_of(conditions, profile)
    signing = signing_of(conditions.scenario, lead_of(conditions, profile))
    simple = signing.costs(weight.ONE_INPUT_TWO_OUTPUTS)
    is_heavy = traffic.mix.rows.column("weight") > weight.MAX_STANDARD_WEIGHT
    full_block_bytes = round(traffic.full_block_bytes)
    element_bytes = max(signing.key_bytes, signing.signature_bytes)
    broken = {
        "520-byte element": element_bytes > weight.MAX_ELEMENT_BYTES,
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
        "share_over_standard_weight": float(traffic.mix.shares[is_heavy].sum()),
        "limits_broken": names_of_broken(broken),
    }


def replay_row(conditions: BitcoinConditions, scheme: Scheme, block: Block[BitcoinCounts]) -> Row:
    scenario = conditions.scenario
    mined = total_costs(conditions, None, block.txs, adoption=0)
    totals = total_costs(conditions, scheme, block.txs, scenario.adoption)
    if not block.is_loose:
        totals = add(totals, proof_costs(scenario, totals))
    frame_bytes = block.size_bytes - mined.size_bytes  # The header and the count.
    block_weight = round(WITNESS_SCALE * frame_bytes + totals.weight)
    fullness = block_weight / scenario.block.weight_limit
    signers = signers_of(conditions, scheme)
    proof_ms = proofs.verification(scenario, totals.proofs).one_core_ms
    payments = payments_of(block)
    return {
        "signatures": round(signers.count(proofs.as_relayed(totals)) - totals.ecdsa_misses),
        "size_bytes": round(frame_bytes + totals.size_bytes),
        "weight": block_weight,
        "blocks_needed": math.ceil(fullness),
        "verify_ms": signers.verify(totals).one_core_ms + proof_ms,
        "share_of_block_limit": fullness,
        "inputs": sum(tx.inputs for tx in payments),
        "same_key_inputs": sum(spend.repeats_key for tx in payments for spend in tx.spends),
    }


def payments_of(block: Block[BitcoinCounts]) -> Sequence[BitcoinCounts]:
    """The coinbase is nobody's payment."""
    return block.txs if block.is_loose else block.txs[1:]


def cost_row(conditions: BitcoinConditions, scheme: Scheme, tx: BitcoinCounts) -> Row:
    """A proven transaction pays its share of the proof, as it would in a full block."""
    scenario, own = conditions.scenario, total_costs(conditions, scheme, [tx], adoption=1)
    room_weight = scenario.block.weight_limit - scenario.block.reserved_weight
    share_left = max(0, 1 - proof_costs(scenario, own).weight / room_weight)
    vbytes, lead = math.ceil(own.weight / WITNESS_SCALE), scheme and lead_of(conditions, scheme)
    broken = {
        "standard weight": own.weight > weight.MAX_STANDARD_WEIGHT,
        "block weight": not fits(scenario, own),
    }
    return {
        "size_bytes": own.size_bytes,
        "weight": own.weight,
        "vbytes": vbytes,
        "fee_unit": "sat",
        "cost": own.weight / share_left if share_left else math.inf,
        "charged_units": vbytes / share_left if share_left else math.inf,
        "fits": fits(scenario, own),
        "limits_broken": names_of_broken(broken),
        "weight_before": signing_before(scenario, lead).costs(tx).weight,
        "sign_ms": signers_of(conditions, scheme).sign_ms(proofs.as_relayed(own)),
    }


def attacks(conditions: BitcoinConditions, scheme: Scheme) -> WorstBlocks:
    scenario, schnorr = conditions.scenario, conditions.baselines[catalogue.SCHNORR]
    signing, attack = signing_of(scenario, scheme), Attack(scenario, scheme or schnorr, schnorr)
    blocks = signing.carrier.worst_blocks(signing, scenario.block.weight_limit, attack)

    def handled(block: WorstBlock) -> WorstBlock:
        handling_ms = scenario.node.handling_ms(1.0, 1.0, block.size_bytes)
        return block._replace(validation_ms=block.validation_ms + handling_ms)

    return WorstBlocks(handled(blocks.most_checks), handled(blocks.most_bytes), blocks.charge)


def full_block(conditions: BitcoinConditions, scheme: Scheme) -> WorstBlock:
    """Of the workload's transactions, on a node that has seen none of them."""
    scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
    txs, signers = (
        traffic.capacity.tx_per_s * scenario.mining.interval_s,
        signers_of(conditions, scheme),
    )
    costs = add(times(traffic.mix.mean, txs), traffic.per_block)
    checks = add(signers.verify(costs), proofs.verification(scenario, costs.proofs))
    node_ms = checks.node_ms + scenario.node.handling_ms(costs.txs, costs.inputs, costs.size_bytes)
    node_ms += scenario.node.scripts_ms(costs.inputs) / scenario.node.usual_speedup
    return ordinary_block(signers.count(costs), costs.size_bytes, checks.one_core_ms, node_ms)
