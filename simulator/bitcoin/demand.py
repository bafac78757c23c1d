"""Transactions arrive, queue by fee rate, and are confirmed or evicted."""

from dataclasses import dataclass

import numpy as np

from pqcinblock.simulator.bitcoin.costs import BitcoinCosts, BitcoinTraffic
from pqcinblock.simulator.bitcoin.mempool import Entries, Mempool
from pqcinblock.simulator.costs import CostTable, add
from pqcinblock.transactions import WITNESS_SCALE


@dataclass(frozen=True, eq=False)
class Served:
    blocks: BitcoinCosts
    """Each field has a value for each block."""
    wait_s: float
    fee_sat: float
    backlog_txs: float
    evicted_rate: float


def serve(traffic: BitcoinTraffic, blocks: int, random: np.random.Generator) -> Served:
    demand, piece = traffic.scenario.demand, traffic.piece_costs.columns
    memory_bytes = piece.size_bytes + demand.mempool_entry_bytes
    mempool = Mempool(piece.weight, memory_bytes, demand.mempool_mb * 1e6)
    contents = []
    now_s = wait_s = fee_sat = backlog = evicted = arrived = 0.0
    for height in range(-demand.warm_up_blocks, blocks):
        gap_s = random.exponential(traffic.scenario.mining.interval_s)
        count = random.poisson(traffic.sent_tx_per_s * gap_s)
        fee_rates = demand.fee_median_sat_vb * np.exp(
            demand.fee_spread * np.sort(random.standard_normal(count))
        )
        rows = traffic.mix.draw(count, random)
        arrivals = Entries(fee_rates, rows, now_s + gap_s * random.random(count))
        dropped = mempool.add(arrivals.select(np.repeat(np.arange(count), traffic.pieces[rows])))
        now_s += gap_s
        block = mempool.take_block(traffic.room_weight)
        if height < 0:
            continue
        contents.append(add(traffic.piece_costs.take(block.rows).total(), traffic.per_block))
        wait_s += (piece.txs[block.rows] * (now_s - block.arrived_s)).sum()
        fee_sat += (piece.weight[block.rows] * block.fee_rates).sum() / WITNESS_SCALE
        backlog += piece.txs[mempool.entries.rows].sum()
        evicted += piece.txs[dropped].sum()
        arrived += count
    mined = CostTable.of(BitcoinCosts, contents).columns
    confirmed = mined.txs.sum() or np.nan
    return Served(
        blocks=mined,
        wait_s=wait_s / confirmed,
        fee_sat=fee_sat / confirmed,
        backlog_txs=backlog / blocks,
        evicted_rate=min(1.0, evicted / (arrived or 1)),  # Some came during the warm-up.
    )
