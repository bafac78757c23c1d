"""What a node spends on blocks: with and without its signature cache, and at first sync."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.chains import proofs
from pqcinblock.chains.bitcoin.design import BitcoinCosts
from pqcinblock.chains.bitcoin.scenario import BitcoinScenario
from pqcinblock.chains.costs import CostTable
from pqcinblock.chains.scenario import BYTES_PER_MBIT, SECONDS_PER_DAY, SECONDS_PER_YEAR
from pqcinblock.core.records import Floats
from pqcinblock.simulator.shared.verification_times import DrawnVerification


@dataclass(frozen=True, eq=False)
class Validation:
    """For each block. All but `verify_ms` are times on the median node."""

    verify_ms: Floats
    warm_ms: Floats
    """With every signature in the cache."""
    signatures_ms: Floats
    """What checking all its scripts and signatures adds, on the node's threads."""


def validate(
    scenario: BitcoinScenario,
    drawn: DrawnVerification,
    blocks: CostTable[BitcoinCosts],
    random: np.random.Generator,
) -> Validation:
    node = scenario.node
    txs, inputs, size_bytes = map(blocks.column, ("txs", "inputs", "size_bytes"))
    verification = drawn.of(blocks.column, random.random(txs.size))
    proof = proofs.verification(scenario, blocks.column("proofs"))
    return Validation(
        verify_ms=verification.one_core_ms + proof.one_core_ms,
        warm_ms=node.handling_ms(txs, inputs, size_bytes) + proof.node_ms,
        signatures_ms=verification.node_ms + node.scripts_ms(inputs) / node.usual_speedup,
    )


def sync_figures(
    scenario: BitcoinScenario, sizes_bytes: Floats, validation: Validation, today_tx_ms: float
) -> dict[str, float]:
    """First sync of today's history, then `sync.years` of these blocks.

    `today_tx_ms` is what the signatures of one of today's transactions cost the node.
    """
    sync, interval_s = scenario.sync, scenario.mining.interval_s
    bytes_per_s = sync.download_mbit_s * BYTES_PER_MBIT
    history_bytes = sync.history_gb * 1e9
    node, inputs = scenario.node, sync.history_txs * sync.history_signatures_per_tx
    history_ms = node.handling_ms(sync.history_txs, inputs, history_bytes)
    history_checks_ms = (
        sync.history_txs * today_tx_ms + node.scripts_ms(inputs) / node.usual_speedup
    )
    new_blocks = sync.years * SECONDS_PER_YEAR / interval_s
    checked = min(new_blocks, sync.checked_days * SECONDS_PER_DAY / interval_s)

    def seconds(size_bytes: float, work_ms: float) -> float:
        return max(size_bytes / bytes_per_s, work_ms / 1e3)  # Download and work overlap.

    block_bytes, warm_ms = sizes_bytes.mean(), validation.warm_ms.mean()
    skipped_s = seconds(block_bytes, warm_ms)
    checked_s = seconds(block_bytes, warm_ms + validation.signatures_ms.mean())
    assuming_s = seconds(history_bytes, history_ms) + checked * checked_s
    full_s = seconds(history_bytes, history_ms + history_checks_ms)
    cold_s = (validation.warm_ms + validation.signatures_ms) / 1e3
    is_download_bound = sizes_bytes / bytes_per_s > cold_s
    return {
        "sync_download_rate": float(is_download_bound.mean()),
        "sync_assumevalid_h": (assuming_s + (new_blocks - checked) * skipped_s) / 3600,
        "sync_full_h": (full_s + new_blocks * checked_s) / 3600,
    }
