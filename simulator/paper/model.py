"""Simulates the paper's chains. No variant changes a chain, so all share one set of runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pqcinblock.records import Floats, SignatureProfile
from pqcinblock.simulator.mining import Block, Race
from pqcinblock.simulator.node import VerificationTimes
from pqcinblock.simulator.paper.blocks import count_uncles, fill_by_gas, fill_by_size
from pqcinblock.simulator.paper.scenario import PaperBitcoin, PaperEthereum
from pqcinblock.simulator.task import Metrics, Samples, Setting, by_metric

PaperSetting = Setting[PaperBitcoin | PaperEthereum, int]
# As the paper averages: over the main chain with its empty genesis block.
PUBLISHED_VERIFY, PUBLISHED_BYTES = "published_verify_ms", "published_artifact_bytes"


@dataclass(frozen=True)
class Run:
    metrics: Metrics
    txs: int
    blocks: int
    window_start: float


def _run(setting: PaperSetting, gas_sample: Floats, replication: int) -> Run:
    scenario, random = setting.scenario, setting.stream("chain", replication)
    mining, miners = scenario.mining, len(scenario.mining.shares)
    found = random.poisson(scenario.duration_s / mining.interval_s)
    gaps_s = np.diff(np.sort(random.uniform(0, scenario.duration_s, found)), prepend=0)
    delays_s = random.exponential(mining.delay_s, (found, miners))

    def delays_of(block: Block) -> list[float]:
        delays_s[block.number, block.miner] = 0
        return list(delays_s[block.number])

    race = Race(mining.shares, mining.interval_s)
    race.run(gaps_s, random, delays_of)
    height = race.best.height
    metrics = {"stale_rate": race.counted_stale_rate if found else math.nan}
    if isinstance(scenario, PaperBitcoin):
        contents, unit = [fill_by_size(scenario, random) for _ in range(height)], "block_bytes"
    else:
        contents = [fill_by_gas(scenario, gas_sample, random) for _ in range(height)]
        uncles, unit = count_uncles(race.blocks, race.best, scenario.block), "block_gas"
        metrics["uncle_rate"] = uncles / (found or math.nan)
    txs = sum(count for count, _ in contents)
    metrics["tx_per_block"] = txs / (height or math.nan)
    metrics["tx_per_s"] = txs / scenario.duration_s
    metrics[unit] = sum(filled for _, filled in contents) / (height or math.nan)
    return Run(metrics, txs, height, random.random())


def _artifact_bytes(profile: SignatureProfile, mode: int, txs: Floats, blocks: Floats) -> Floats:
    keys = {1: np.zeros_like(txs), 2: txs, 3: blocks}[mode]
    return txs * (profile.signature_bytes or 0) + keys * (profile.public_key_bytes or 0)


def simulate(
    setting: PaperSetting, profiles: Sequence[SignatureProfile], replications: range
) -> Samples:
    gas_sample = np.array(setting.workload, dtype=float)
    runs = [_run(setting, gas_sample, replication) for replication in replications]
    shared = by_metric([run.metrics for run in runs])
    txs, blocks, starts = np.array([(run.txs, run.blocks, run.window_start) for run in runs]).T
    mined = np.where(blocks > 0, blocks, np.nan)
    samples = {}
    for profile in profiles:
        verify_ms = VerificationTimes(profile.verify, setting.stream("times")).total_ms(txs, starts)
        own = {"verify_ms": verify_ms / mined, PUBLISHED_VERIFY: verify_ms / (blocks + 1)}
        if profile.sign:
            own["sign_ms_per_tx"] = np.full(len(runs), profile.sign_ms)
        if profile.has_sizes:
            total = _artifact_bytes(profile, setting.scenario.simulation_scenario, txs, blocks)
            own |= {"artifact_bytes": total / mined, PUBLISHED_BYTES: total / (blocks + 1)}
        samples[profile.name] = {name: values.tolist() for name, values in own.items()} | shared
    return samples
