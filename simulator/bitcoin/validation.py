"""What a node spends on blocks: with and without its signature cache, and at first sync."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.records import Floats, SignatureProfile
from pqcinblock.simulator.bitcoin import mix
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario, Node
from pqcinblock.simulator.network import BYTES_PER_MBIT
from pqcinblock.simulator.node import VerificationTimes, speedup
from pqcinblock.simulator.parameters import SECONDS_PER_YEAR


def signers(
    setting: mix.BitcoinSetting, profile: SignatureProfile | None
) -> dict[int, SignatureProfile]:
    """The scheme behind each column of signature counts."""
    baselines = setting.baselines
    today = {mix.ECDSA_SIGNATURES: baselines.ecdsa, mix.SCHNORR_SIGNATURES: baselines.schnorr}
    return today | ({mix.OWN_SIGNATURES: profile} if profile else {})


@dataclass(frozen=True, eq=False)
class Validation:
    """For each block. All but `verify_ms` are times on the median node."""

    verify_ms: Floats
    warm_ms: Floats
    """With every signature in the cache."""
    signatures_ms: Floats
    """What checking all its signatures adds, on the node's threads."""


class Validator:
    def __init__(self, setting: mix.BitcoinSetting, profile: SignatureProfile | None) -> None:
        self._node = setting.scenario.node
        self._columns = [
            (column, VerificationTimes(s.verify, setting.stream("times")), speedup(self._node, s))
            for column, s in signers(setting, profile).items()
        ]

    def validate(self, blocks: Floats, random: np.random.Generator) -> Validation:
        starts = random.random(len(blocks))
        serial_ms, parallel_ms = np.zeros(len(blocks)), np.zeros(len(blocks))
        for column, times, threads in self._columns:
            total_ms = times.total_ms(blocks[:, column], starts)
            serial_ms += total_ms
            parallel_ms += total_ms / threads
        warm_ms = handling_ms(self._node, blocks[:, mix.TXS], blocks[:, mix.BYTES])
        return Validation(serial_ms, np.asarray(warm_ms), parallel_ms / self._node.speed)


def handling_ms(node: Node, txs: Floats | float, size_bytes: Floats | float) -> Floats | float:
    return (txs * node.tx_us / 1e3 + size_bytes * node.ns_per_byte / 1e6) / node.speed


def sync_hours(
    scenario: BitcoinScenario, blocks: Floats, validation: Validation, today_tx_ms: float
) -> dict[str, float]:
    """First sync of today's history, then `sync.years` of these blocks.

    `today_tx_ms` is what the signatures of one of today's transactions cost the node.
    """
    sync = scenario.sync
    bytes_per_s = sync.download_mbit_s * BYTES_PER_MBIT
    history_bytes = sync.history_gb * 1e9
    history_ms = float(handling_ms(scenario.node, sync.history_txs, history_bytes))
    new_blocks = sync.years * SECONDS_PER_YEAR / scenario.mining.interval_s
    checked = min(new_blocks, sync.checked_days * 86_400 / scenario.mining.interval_s)

    def seconds(size_bytes: float, work_ms: float) -> float:
        return max(size_bytes / bytes_per_s, work_ms / 1e3)  # Download and work overlap.

    block_bytes, warm_ms = blocks[:, mix.BYTES].mean(), validation.warm_ms.mean()
    skipped_s = seconds(block_bytes, warm_ms)
    checked_s = seconds(block_bytes, warm_ms + validation.signatures_ms.mean())
    assuming_s = seconds(history_bytes, history_ms) + checked * checked_s
    full_s = seconds(history_bytes, history_ms + sync.history_txs * today_tx_ms)
    return {
        "sync_assumevalid_h": (assuming_s + (new_blocks - checked) * skipped_s) / 3600,
        "sync_full_h": (full_s + new_blocks * checked_s) / 3600,
    }
