"""Ethereum's figures that are arithmetic: prices, validators' votes, re-signed transactions."""

import math

from pqcinblock.chains.schemes import lead_of
from pqcinblock.core.counts import Block, EthereumCounts
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.simulator.chain import Row, names_of_broken
from pqcinblock.simulator.costs import add
from pqcinblock.simulator.ethereum import costs, gas, prices
from pqcinblock.simulator.ethereum.pricing import FIRST_TRANSFER, TRANSFER, Pricing
from pqcinblock.simulator.ethereum.scenario import EthereumConditions
from pqcinblock.simulator.shared import proofs
from pqcinblock.simulator.shared.network import BYTES_PER_MBIT

BLS_SIGNATURE_BYTES = 96
POOL_TX_BYTES = 128 << 10  # Geth's txMaxSize.
FRAME_VALIDATION_GAS = 100_000  # EIP-8141's public mempool.


def prices_row(conditions: EthereumConditions, profile: SignatureProfile) -> Row:
    rules, profile = conditions.scenario.signature, lead_of(conditions, profile)
    price = prices.verification_price(conditions, profile)
    pricing = Pricing.of(conditions, profile)
    transfer = pricing.costs(TRANSFER)
    fair = prices.fair_gas(conditions, profile)
    resigned = costs.kind_costs(conditions.workload.kinds, pricing).mean(conditions.workload.shares)
    stores_code = (rules.key, rules.store) == ("stored", "code")
    broken = {
        "transaction cap": not costs.fits(conditions.scenario, pricing.costs(FIRST_TRANSFER)),
        "pool's 128 KiB": transfer.size_bytes > POOL_TX_BYTES,
        "EIP-8141 validation gas": rules.bytes == "eip-8141" and price.gas > FRAME_VALIDATION_GAS,
        "code size": stores_code and price.key_bytes > conditions.scenario.block.max_code_bytes,
    }
    return {
        "transfer_gas": round(transfer.gas),
        "verify_gas": price.gas,
        "verify_gas_source": price.source,
        "fair_gas_by_ecrecover": fair["ecrecover"],
        "fair_gas_by_rate": fair["rate"],
        "cost_set_by": "verification" if resigned.verify_gas > resigned.bytes_gas else "bytes",
        "limits_broken": names_of_broken(broken),
    }


def votes_row(conditions: EthereumConditions, scheme: Scheme) -> Row:
    """Validators' keys are registered, so a vote carries only a signature. BLS is not timed."""
    validators, slot_s = conditions.scenario.validators, conditions.scenario.slot.seconds
    scheme = scheme and lead_of(conditions, scheme)
    vote_bytes = scheme.whole_sizes[1] if scheme else BLS_SIGNATURE_BYTES
    aggregate_bytes = validators.proof_bytes if scheme else BLS_SIGNATURE_BYTES
    slot_bytes = validators.votes_per_slot * vote_bytes
    verify_s = validators.votes_per_slot * scheme.verify.mean_ms / 1e3 if scheme else math.nan
    return {
        "unaggregated_bytes_per_slot": slot_bytes,
        "unaggregated_mbit_s": slot_bytes / slot_s / BYTES_PER_MBIT,
        "verify_core_s_per_slot": verify_s,
        "subnet_bytes_per_slot": round(slot_bytes / validators.subnets),
        "subnet_verify_core_s": verify_s / validators.subnets,
        "aggregated_bytes_per_slot": validators.subnets * aggregate_bytes,
        "aggregated_bytes_per_block": validators.proofs_per_block * aggregate_bytes,
    }


def replay_row(conditions: EthereumConditions, scheme: Scheme, block: Block[EthereumCounts]) -> Row:
    scenario = conditions.scenario

    today = costs.total_costs(conditions, None, block.txs, 0)
    totals = costs.total_costs(conditions, scheme, block.txs, scenario.adoption)
    if totals.proven_signatures and not block.is_loose:
        totals = add(totals, costs.proof_costs(scenario))
    # A block from before the calldata floor keeps what it saved, so that it stays as it was mined.
    saved_gas = sum(gas.fusaka_gas(tx) - tx.gas_used for tx in block.txs)
    block_gas = round(max(totals.gas - saved_gas, totals.state_gas))
    size_bytes = round(block.size_bytes + totals.size_bytes - today.size_bytes)
    fullness = max(block_gas / scenario.block.gas_limit, size_bytes / scenario.block.max_bytes)
    signers = costs.signers(conditions, scheme)
    return {
        "signatures": round(signers.count(proofs.as_relayed(totals))),
        "size_bytes": size_bytes,
        "gas": block_gas,
        "blocks_needed": max(1, math.ceil(fullness)),
        "verify_ms": signers.verify(totals).one_core_ms
        + proofs.verification(scenario, totals.proofs).one_core_ms,
        "share_of_block_limit": fullness,
        "assumed": block.assumed,
        "fallback": prices.fallback_of(conditions, scheme),
    }


def cost_rows(conditions: EthereumConditions, scheme: Scheme, tx: EthereumCounts) -> list[Row]:
    """With a stored key, a row for its first use and one for the later ones."""
    rows = []
    for use, is_first in (("first", 1), ("later", 0)):
        sent = tx._replace(is_new_account=is_first, is_first_of_sender=is_first)
        own = costs.total_costs(conditions, scheme, [sent], adoption=1)
        row = {
            "size_bytes": own.size_bytes,
            "gas": own.gas + own.state_gas,
            "fee_unit": "gwei",
            "cost": own.gas + own.state_gas,
            "charged_units": own.gas + own.state_gas,
            "fits": costs.fits(conditions.scenario, own),
            "fallback": prices.fallback_of(conditions, scheme),
        }
        rows.append(row | {"use": use})
    return rows if rows[0] != rows[1] | {"use": "first"} else [rows[0] | {"use": ""}]
