"""Bitcoin's figures that are arithmetic: broken limits, re-signed blocks, migration."""

import math

import numpy as np

from pqcinblock.records import SignatureProfile
from pqcinblock.simulator.bitcoin import mix, weight
from pqcinblock.simulator.bitcoin.validation import signers
from pqcinblock.simulator.task import Details
from pqcinblock.transactions import BitcoinBlock


def details(setting: mix.BitcoinSetting, profile: SignatureProfile | None) -> Details:
    if profile is None:
        return {}
    scenario, blend = setting.scenario, mix.build_mix(setting, profile)
    signing, mean = mix.signing_of(scenario, profile), blend.mix.mean
    simple = weight.resigned(weight.ONE_INPUT_TWO_OUTPUTS, signing)
    is_heavy = blend.mix.amounts[:, mix.WEIGHT] > weight.MAX_STANDARD_WEIGHT
    full_block_bytes = round(scenario.block.usable_weight * mean[mix.BYTES] / mean[mix.WEIGHT])
    broken = {
        "520-byte element": max(profile.whole_sizes) > weight.MAX_ELEMENT_BYTES,
        "standard weight": simple.weight > weight.MAX_STANDARD_WEIGHT,
        "message size": full_block_bytes > weight.MAX_MESSAGE_BYTES,
        "block weight": not blend.fits,
    }
    row = {
        "simple_tx_bytes": simple.size_bytes,
        "simple_tx_weight": simple.weight,
        "simple_tx_per_block": scenario.block.usable_weight // simple.weight,
        "full_block_bytes": full_block_bytes,
        "share_over_standard_weight": float(blend.mix.shares[is_heavy].sum()),
        "limits_broken": "; ".join(name for name, is_broken in broken.items() if is_broken)
        or "none",
    }
    return {"bitcoin-limits": dict(row)}


def replay(
    setting: mix.BitcoinSetting, profile: SignatureProfile | None, block: BitcoinBlock
) -> dict[str, object]:
    signing = mix.signing_of(setting.scenario, profile) if profile else None
    mined, resigned = (
        np.sum([mix.amounts(tx, s) for tx in block.txs], axis=0) for s in (None, signing)
    )
    totals = mined + (setting.scenario.adoption if profile else 0) * (resigned - mined)
    block_weight = round(block.weight + totals[mix.WEIGHT] - mined[mix.WEIGHT])
    fullness = block_weight / setting.scenario.block.weight_limit
    columns = signers(setting, profile)
    return {
        "signatures": round(sum(totals[column] for column in columns)),
        "size_bytes": round(block.size_bytes + totals[mix.BYTES] - mined[mix.BYTES]),
        "weight": block_weight,
        "blocks_needed": math.ceil(fullness),
        "verify_ms": sum(totals[column] * s.verify.mean_ms for column, s in columns.items()),
        "share_of_block_limit": fullness,
    }


def migration_days(utxos: int, utxos_per_block: int, share: float, interval_s: float) -> float:
    """Moving spends classical inputs into hash-sized outputs, so no scheme changes this."""
    return math.ceil(utxos / (utxos_per_block * share)) * interval_s / 86_400
