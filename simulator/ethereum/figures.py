"""Ethereum's figures that are arithmetic: prices, validators' votes, re-signed blocks."""

import math

import numpy as np

from pqcinblock.records import SignatureProfile
from pqcinblock.simulator.ethereum import mix
from pqcinblock.simulator.ethereum.model import signers
from pqcinblock.simulator.network import BYTES_PER_MBIT
from pqcinblock.simulator.task import Details
from pqcinblock.transactions import EthereumBlock

BLS_SIGNATURE_BYTES = 96
POOL_TX_BYTES = 128 << 10  # Geth's txMaxSize.
FRAME_VALIDATION_GAS = 100_000  # EIP-8141's public mempool.
MAX_CODE_BYTES = 24_576  # EIP-170


def details(setting: mix.EthereumSetting, profile: SignatureProfile | None) -> Details:
    validators = {"ethereum-validators": _votes(setting, profile)}
    if profile is None or mix.changes_nothing(profile):
        return validators
    return {"ethereum-prices": _prices(setting, profile)} | validators


def _prices(setting: mix.EthereumSetting, profile: SignatureProfile) -> dict[str, object]:
    rules, blend = setting.scenario.signature, mix.build_mix(setting, profile)
    source, verify_gas = mix.verification_price(setting, profile)
    transfer, fair = (
        mix.Pricing(setting, profile).amounts(mix.TRANSFER),
        mix.fair_gas(setting, profile),
    )
    resigned = blend.mix.amounts[len(setting.workload) :].mean(axis=0)
    stores_code = (rules.key, rules.store) == ("stored", "code")
    broken = {
        "transaction cap": not blend.fits,
        "pool's 128 KiB": transfer[mix.BYTES] > POOL_TX_BYTES,
        "EIP-8141 validation gas": rules.bytes == "eip-8141" and verify_gas > FRAME_VALIDATION_GAS,
        "code size": stores_code and profile.whole_sizes[0] > MAX_CODE_BYTES,
    }
    return {
        "transfer_gas": round(transfer[mix.GAS]),
        "verify_gas": verify_gas,
        "verify_gas_source": source,
        "fair_gas_by_ecrecover": fair["ecrecover"],
        "fair_gas_by_rate": fair["rate"],
        "cost_set_by": "verification"
        if resigned[mix.VERIFY_GAS] > resigned[mix.BYTES_GAS]
        else "bytes",
        "limits_broken": "; ".join(name for name, is_broken in broken.items() if is_broken)
        or "none",
    }


def _votes(setting: mix.EthereumSetting, profile: SignatureProfile | None) -> dict[str, object]:
    """Validators' keys are registered, so a vote carries only a signature. BLS is not timed."""
    validators, slot_s = setting.scenario.validators, setting.scenario.slot.seconds
    vote_bytes = profile.whole_sizes[1] if profile else BLS_SIGNATURE_BYTES
    aggregate_bytes = validators.proof_bytes if profile else BLS_SIGNATURE_BYTES
    slot_bytes = validators.votes_per_slot * vote_bytes
    verify_s = validators.votes_per_slot * profile.verify.mean_ms / 1e3 if profile else math.nan
    return {
        "unaggregated_bytes_per_slot": slot_bytes,
        "unaggregated_mbit_s": slot_bytes / slot_s / BYTES_PER_MBIT,
        "verify_core_s_per_slot": verify_s,
        "subnet_bytes_per_slot": round(slot_bytes / validators.subnets),
        "subnet_verify_core_s": verify_s / validators.subnets,
        "aggregated_bytes_per_slot": validators.subnets * aggregate_bytes,
        "aggregated_bytes_per_block": validators.proofs_per_block * aggregate_bytes,
    }


def replay(
    setting: mix.EthereumSetting, profile: SignatureProfile | None, block: EthereumBlock
) -> dict[str, object]:
    scenario = setting.scenario
    today, resigned = (
        sum((np.array(pricing.amounts(tx)) for tx in block.txs), np.zeros(mix.ECDSA_SIGNATURES + 1))
        for pricing in (mix.Pricing(setting, None), mix.Pricing(setting, profile))
    )
    totals = today + scenario.adoption * (resigned - today)
    gas = round(max(totals[mix.GAS], totals[mix.STATE_GAS]))
    if profile is None:  # As mined, under the rules of its day.
        gas = sum(tx.gas_used for tx in block.txs)
    size_bytes = round(block.size_bytes + totals[mix.BYTES] - today[mix.BYTES])
    fullness = max(gas / scenario.block.gas_limit, size_bytes / scenario.block.max_bytes)
    columns = signers(setting, profile)
    return {
        "signatures": round(sum(totals[column] for column in columns)),
        "size_bytes": size_bytes,
        "gas": gas,
        "blocks_needed": max(1, math.ceil(fullness)),
        "verify_ms": sum(totals[column] * s.verify.mean_ms for column, s in columns.items()),
        "share_of_block_limit": fullness,
        "assumed": block.assumed,
    }
