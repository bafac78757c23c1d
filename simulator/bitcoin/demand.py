"""Transactions arrive, queue by fee rate, and are confirmed or evicted."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.records import Floats
from pqcinblock.simulator.bitcoin.mempool import Entries, Mempool
from pqcinblock.simulator.bitcoin.mix import BYTES, TXS, WEIGHT, BitcoinMix, BitcoinSetting
from pqcinblock.simulator.bitcoin.weight import WITNESS_SCALE


@dataclass(frozen=True, eq=False)
class Served:
    blocks: Floats
    """A row for each block: the sum of its transactions' amounts."""
    wait_s: float
    fee_sat: float
    backlog_txs: float
    evicted_rate: float


def serve(setting: BitcoinSetting, mix: BitcoinMix, blocks: int, replication: int) -> Served:
    scenario, demand = setting.scenario, setting.scenario.demand
    random = setting.stream("demand", replication)
    txs, weights, sizes = (mix.piece_amounts[:, column].copy() for column in (TXS, WEIGHT, BYTES))
    mempool = Mempool(weights, sizes, demand.mempool_mb * 1e6)
    contents = np.zeros((blocks, mix.piece_amounts.shape[1]))
    now_s = wait_s = fee_sat = backlog = evicted = arrived = 0.0
    for height in range(-demand.warm_up_blocks, blocks):
        gap_s = random.exponential(scenario.mining.interval_s)
        count = random.poisson(demand.tx_per_s * gap_s)
        fee_rates = demand.fee_median_sat_vb * np.exp(
            demand.fee_spread * np.sort(random.standard_normal(count))
        )
        arrivals = Entries(
            fee_rates, mix.mix.draw(count, random), now_s + gap_s * random.random(count)
        )
        dropped = mempool.add(
            arrivals.select(np.repeat(np.arange(count), mix.pieces[arrivals.rows]))
        )
        now_s += gap_s
        block = mempool.take_block(scenario.block.usable_weight)
        if height < 0:
            continue
        contents[height] = mix.piece_amounts.take(block.rows, axis=0).sum(axis=0)
        wait_s += (txs[block.rows] * (now_s - block.arrived_s)).sum()
        fee_sat += (weights[block.rows] * block.fee_rates).sum() / WITNESS_SCALE
        backlog += txs[mempool.entries.rows].sum()
        evicted, arrived = evicted + txs[dropped].sum(), arrived + count
    confirmed = contents[:, TXS].sum() or np.nan
    return Served(
        contents,
        wait_s / confirmed,
        fee_sat / confirmed,
        backlog / blocks,
        evicted / (arrived or 1),
    )
