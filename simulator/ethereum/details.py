"""Ethereum's figures that are arithmetic: prices, validators' votes, re-signed blocks."""

import math

from pqcinblock.records import Scheme, SignatureProfile
from pqcinblock.simulator.chain import Row, names_of_broken
from pqcinblock.simulator.costs import CostTable, between
from pqcinblock.simulator.ethereum import costs, gas, prices
from pqcinblock.simulator.ethereum.costs import EthereumCosts, Pricing
from pqcinblock.simulator.ethereum.scenario import EthereumConditions
from pqcinblock.simulator.shared.network import BYTES_PER_MBIT
from pqcinblock.transactions import Block, EthereumTx

BLS_SIGNATURE_BYTES = 96
POOL_TX_BYTES = 128 << 10  # Geth's txMaxSize.
FRAME_VALIDATION_GAS = 100_000  # EIP-8141's public mempool.


def prices_row(conditions: EthereumConditions, profile: SignatureProfile) -> Row:
    rules, traffic = conditions.scenario.signature, costs.traffic_of(conditions, profile)
    price = prices.verification_price(conditions, profile)
    pricing = Pricing.of(conditions, profile)
    transfer = pricing.costs(costs.TRANSFER)
    fair = prices.fair_gas(conditions, profile)
    resigned = costs.workload_costs(conditions.workload, pricing).mean()
    stores_code = (rules.key, rules.store) == ("stored", "code")
    broken = {
        "transaction cap": not traffic.admits(pricing.costs(costs.FIRST_TRANSFER)),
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


def replay_row(conditions: EthereumConditions, scheme: Scheme, block: Block[EthereumTx]) -> Row:
    scenario = conditions.scenario

    def total(signer: Scheme) -> EthereumCosts:
        pricing = Pricing.of(conditions, signer)
        return CostTable.of(EthereumCosts, map(pricing.costs, block.txs)).total()

    today = total(None)
    totals = between(today, total(scheme), scenario.adoption)
    # A block from before the calldata floor keeps what it saved, so that it stays as it was mined.
    saved_gas = sum(gas.fusaka_gas(tx) - tx.gas_used for tx in block.txs)
    block_gas = round(max(totals.gas - saved_gas, totals.state_gas))
    size_bytes = round(block.size_bytes + totals.size_bytes - today.size_bytes)
    fullness = max(block_gas / scenario.block.gas_limit, size_bytes / scenario.block.max_bytes)
    signers = costs.signers(conditions, scheme)
    return {
        "signatures": round(signers.count(totals)),
        "size_bytes": size_bytes,
        "gas": block_gas,
        "blocks_needed": max(1, math.ceil(fullness)),
        "verify_ms": signers.verify(totals).one_core_ms,
        "share_of_block_limit": fullness,
        "assumed": block.assumed,
        "fallback": prices.fallback_of(conditions, scheme),
    }
