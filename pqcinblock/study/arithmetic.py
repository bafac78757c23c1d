"""The studies that need no simulation: replaying blocks, and the migration."""

from collections.abc import Sequence
from typing import Any

from pqcinblock.simulator import models
from pqcinblock.simulator.bitcoin.figures import migration_days
from pqcinblock.study.settings import Settings
from pqcinblock.study.workloads import Block, chain_of

Rows = list[dict[str, Any]]
REPLAY_COLUMNS = (
    *("block", "variant", "txs", "signatures", "size_bytes", "weight", "gas"),
    *("blocks_needed", "verify_ms", "share_of_block_limit", "chain", "scenario", "assumed"),
)
ADOPTION_STEPS = 20
BLOCK_INTERVAL_S = 600


def _identity(setting: models.AnySetting, scheme: models.Scheme) -> dict[str, Any]:
    scenario = setting.scenario
    return {"chain": scenario.chain, "scenario": scenario.name, "variant": models.name_of(scheme)}


def replay_rows(
    settings: Sequence[models.AnySetting], schemes: Sequence[models.Scheme], blocks: Sequence[Block]
) -> Rows:
    return [
        dict.fromkeys(REPLAY_COLUMNS)
        | _identity(setting, scheme)
        | {"block": block.label, "txs": len(block.txs)}
        | models.replay(setting, scheme, block)
        for block in blocks
        for setting in settings
        if setting.scenario.chain == chain_of(block)
        for scheme in schemes
    ]


def migration_rows(asked: Settings, settings: Sequence[models.AnySetting]) -> Rows:
    intervals = (s.scenario.mining.interval_s for s in settings if s.scenario.chain == "bitcoin")
    interval_s = next(intervals, BLOCK_INTERVAL_S)
    return [
        {
            "share_of_block_space": share,
            "utxos": asked.utxos,
            "utxos_per_block": asked.utxos_per_block,
            "days": migration_days(asked.utxos, asked.utxos_per_block, share, interval_s),
        }
        for share in asked.share
    ]


def adoption_rows(settings: Sequence[models.AnySetting], schemes: Sequence[models.Scheme]) -> Rows:
    adoptions = [step / ADOPTION_STEPS for step in range(ADOPTION_STEPS + 1)]
    rows = []
    for setting in settings:
        for scheme in filter(None, schemes):
            curve = models.capacity_curve(setting, scheme, adoptions)
            rows += [
                _identity(setting, scheme)
                | {
                    "adoption": adoption,
                    "capacity_tx_per_s": rate,
                    "share_of_today": rate / curve[0],
                }
                for adoption, rate in zip(adoptions, curve, strict=True)
            ]
    return rows
