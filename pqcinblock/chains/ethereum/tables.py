"""Ethereum's rows in the tables of prices, votes, real blocks, transactions and worst blocks."""

import math

from pqcinblock.chains import proofs
from pqcinblock.chains.costs import add
from pqcinblock.chains.ethereum import gas
from pqcinblock.chains.ethereum.designs.fair_prices import AgainstEcrecover, AtARate
from pqcinblock.chains.ethereum.gas import TxColumns
from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.chains.ethereum.signing import TODAY, as_run, signing_of, yardsticks_of
from pqcinblock.chains.ethereum.traffic import (
    as_traffic,
    execution_ms,
    first_transfer_costs,
    fits,
    kind_costs,
    proof_costs,
    signers_of,
    total_costs,
    traffic_of,
)
from pqcinblock.chains.figures import Row, names_of_broken
from pqcinblock.chains.scenario import BYTES_PER_MBIT
from pqcinblock.chains.schemes import lead_of
from pqcinblock.chains.worst_blocks import Attack, WorstBlock, WorstBlocks, ordinary_block
from pqcinblock.core.counts import Block, EthereumCounts
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets import catalogue

BLS_SIGNATURE_BYTES = 96
POOL_TX_BYTES = 128 << 10  # Geth's txMaxSize.


def prices_row(conditions: EthereumConditions, profile: SignatureProfile) -> Row:
    scenario, workload = conditions.scenario, conditions.workload
    profile, yardsticks = lead_of(conditions, profile), yardsticks_of(conditions)
    signing = signing_of(conditions, profile)
    transfer = signing.costs_of(gas.TRANSFER)
    mean = kind_costs(conditions, signing).mean(workload.shares)
    broken = {
        "transaction cap": not fits(scenario, first_transfer_costs(signing)),
        "pool's 128 KiB": transfer.size_bytes > POOL_TX_BYTES,
        **signing.envelope.broken_limits(signing.price),
        **signing.keys.broken_limits(signing, scenario.block),
    }
    return {
        "transfer_gas": round(transfer.gas),
        "verify_gas": signing.price.gas,
        "verify_gas_source": signing.price.source,
        "fair_gas_by_ecrecover": AgainstEcrecover().price(profile, yardsticks).gas,
        "fair_gas_by_rate": AtARate().price(profile, yardsticks).gas,
        "faster_code": profile.faster_code,
        "cost_set_by": "verification" if mean.verify_gas > mean.bytes_gas else "bytes",
        "limits_broken": names_of_broken(broken),
    }


def votes_row(conditions: EthereumConditions, scheme: Scheme) -> Row:
    """Validators' keys are registered, so a vote carries only a signature. Today it is BLS."""
    scenario = conditions.scenario
    validators, slot_s = scenario.validators, scenario.slot.seconds
    voter = lead_of(conditions, scheme) if scheme else conditions.baselines[catalogue.BLS]
    is_bls = scheme is None or scheme.variant == catalogue.BLS
    vote_bytes = BLS_SIGNATURE_BYTES if is_bls else voter.whole_sizes[1]
    aggregate_bytes = BLS_SIGNATURE_BYTES if is_bls else validators.proof_bytes
    slot_bytes = validators.votes_per_slot * vote_bytes
    verify_s = validators.votes_per_slot * voter.verify.mean_ms / 1e3
    subnet_votes = validators.votes_per_slot / validators.subnets
    measured = voter.aggregate if is_bls or scenario.aggregation.measured else None
    per_s, verify_ms = scenario.aggregation.prove_signatures_per_s, scenario.aggregation.verify_ms
    if measured:
        per_s, verify_ms = measured.signatures / measured.prove_s, measured.verify_ms
    elif is_bls:
        per_s = verify_ms = math.nan
    return {
        "unaggregated_bytes_per_slot": slot_bytes,
        "unaggregated_mbit_s": slot_bytes / slot_s / BYTES_PER_MBIT,
        "verify_core_s_per_slot": verify_s,
        "subnet_bytes_per_slot": round(slot_bytes / validators.subnets),
        "subnet_verify_core_s": verify_s / validators.subnets,
        "aggregated_bytes_per_slot": validators.subnets * aggregate_bytes,
        "aggregated_bytes_per_block": validators.proofs_per_block * aggregate_bytes,
        "subnet_aggregate_s": subnet_votes / per_s,
        "aggregates_verify_ms_per_block": validators.proofs_per_block * verify_ms,
        "aggregate_basis": f"measured on {measured.signatures}" if measured else "assumed",
    }


def replay_row(conditions: EthereumConditions, scheme: Scheme, block: Block[EthereumCounts]) -> Row:
    scenario = conditions.scenario
    txs = as_traffic(block.txs, scenario.workload)
    today = total_costs(conditions, None, txs, adoption=0)
    totals = total_costs(conditions, scheme, txs, scenario.adoption)
    if not block.is_loose:
        totals = add(totals, proof_costs(scenario, totals))
    # A block from before the calldata floor keeps what it saved, so that it stays as it was mined.
    saved_gas = sum(gas.fusaka_gas(tx) - tx.gas_used for tx in block.txs)
    block_gas = round(max(totals.gas - saved_gas, totals.state_gas))
    size_bytes = round(block.size_bytes + totals.size_bytes - today.size_bytes)
    fullness = max(block_gas / scenario.block.gas_limit, size_bytes / scenario.block.max_bytes)
    signers = signers_of(conditions, scheme)
    proof_ms = proofs.verification(scenario, totals.proofs).one_core_ms
    return {
        "signatures": round(signers.count(proofs.as_relayed(totals))),
        "size_bytes": size_bytes,
        "gas": block_gas,
        "blocks_needed": max(1, math.ceil(fullness)),
        "verify_ms": signers.verify(totals).one_core_ms + proof_ms,
        "share_of_block_limit": fullness,
        "assumed": block.assumed,
        "inner_signatures": sum(tx.inner_signatures for tx in block.txs),
    }


def cost_rows(conditions: EthereumConditions, scheme: Scheme, tx: EthereumCounts) -> list[Row]:
    """With a stored key, a row for its first use and one for the later ones."""

    def row(is_first: int) -> Row:
        sent = tx._replace(is_new_account=is_first, is_first_of_sender=is_first)
        own = total_costs(conditions, scheme, TxColumns.of([sent]), adoption=1)
        broken = {
            "transaction cap": not fits(conditions.scenario, own),
            "pool's 128 KiB": own.size_bytes > POOL_TX_BYTES,
        }
        return {
            "size_bytes": own.size_bytes,
            "sign_ms": signers_of(conditions, scheme).sign_ms(proofs.as_relayed(own)),
            "gas": own.paid_gas,
            "fee_unit": "gwei",
            "cost": own.paid_gas,
            "charged_units": own.paid_gas,
            "fits": fits(conditions.scenario, own),
            "limits_broken": names_of_broken(broken),
        }

    first, later = row(is_first=1), row(is_first=0)
    if all(first[key] == later[key] for key in ("size_bytes", "gas")):
        return [first | {"use": ""}]
    return [first | {"use": "first"}, later | {"use": "later"}]


def attacks(conditions: EthereumConditions, scheme: Scheme) -> WorstBlocks:
    scenario, recover = conditions.scenario, conditions.baselines[catalogue.RECOVER]
    profile = recover if scheme is None or TODAY.covers(scheme) else as_run(conditions, scheme)
    signing, attack = signing_of(conditions, scheme), Attack(scenario, profile, recover)
    blocks = signing.carrier.worst_blocks(signing, scenario.block, attack)

    def capped(block: WorstBlock) -> WorstBlock:
        size_bytes = min(block.size_bytes, scenario.block.max_bytes)
        validation_ms = block.validation_ms + scenario.node.handling_ms(0, size_bytes, 0)
        return block._replace(size_bytes=size_bytes, validation_ms=validation_ms)

    return WorstBlocks(capped(blocks.most_checks), capped(blocks.most_bytes), blocks.charge)


def full_block(conditions: EthereumConditions, scheme: Scheme) -> WorstBlock:
    scenario, traffic = conditions.scenario, traffic_of(conditions, scheme)
    costs, signers = traffic.full_block, signers_of(conditions, scheme)
    checks = add(signers.verify(costs), proofs.verification(scenario, costs.proofs))
    node_ms = checks.node_ms + execution_ms(scenario, costs)
    return ordinary_block(
        signers.count(costs), traffic.full_block_bytes, checks.one_core_ms, node_ms
    )
