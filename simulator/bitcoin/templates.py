"""What each block took from the queue, and the figures that follow from a chain of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pqcinblock.chains.bitcoin.design import BitcoinCosts
from pqcinblock.chains.figures import Figures
from pqcinblock.core.records import Floats

WAIT_BINS, BINS_PER_LOG = 400, 20
"""Waits are counted in bins that are 5 % wide, up to fifteen years."""


@dataclass(frozen=True, eq=False)
class Template:
    """Its times and fees are sums over its transactions."""

    costs: BitcoinCosts
    wait_s: float
    txs_by_wait: Floats
    txs_in_time: float
    """Those that it confirmed before an attacker had their keys."""
    fee_sat: float
    median_bid_sat_vb: float
    backlog_txs: float
    """That it left."""
    backlog_vbytes: float
    """That it found. Blocks come at random, so they see what any moment would."""


def count_by_wait(waits_s: Floats, txs: Floats) -> Floats:
    bins = np.minimum(np.log1p(waits_s) * BINS_PER_LOG, WAIT_BINS - 1).astype(np.int64)
    return np.bincount(bins, txs, WAIT_BINS).astype(float)


def _median_wait_s(txs_by_wait: Floats) -> float:
    running = np.append(0, txs_by_wait.cumsum())
    return math.expm1(np.interp(running[-1] / 2, running, np.arange(running.size)) / BINS_PER_LOG)


def queue_figures(templates: Sequence[Template], delay_s: float) -> Figures:
    """`delay_s` is what passes before a transaction reaches the miners."""
    txs = sum(each.costs.txs for each in templates) or math.nan
    median_s = _median_wait_s(np.sum([each.txs_by_wait for each in templates], axis=0))
    return {
        "confirmation_s": delay_s + median_s if txs > 0 else math.nan,
        "confirmation_mean_s": delay_s + sum(each.wait_s for each in templates) / txs,
        "backlog_txs": float(np.mean([each.backlog_txs for each in templates])),
        "backlog_vbytes": float(np.median([each.backlog_vbytes for each in templates])),
        "next_block_fee_sat_vb": float(np.median([each.median_bid_sat_vb for each in templates])),
        "fee_per_tx_sat": sum(each.fee_sat for each in templates) / txs,
    }
