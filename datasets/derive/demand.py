"""Fits Bitcoin's `demand` keys to snapshots of a real mempool, and prints them.

Usage: python datasets/derive/demand.py DATA
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from pqcinblock.core.counts import WITNESS_SCALE
from pqcinblock.datasets import workloads

BIN = "mempool_fee_histogram_bin_"
LONGEST_GAP_S = 400  # The snapshots are five minutes apart.
FITTED_RATES_SAT_VB = (2, 3, 5, 10)
"""Nineteen bids in twenty lie below the last."""


def snapshots(data: Path) -> pd.DataFrame:
    table = pd.read_parquet(data / "usage" / "bitcoin-mempool-2025.parquet")
    table = table.dropna(subset="mempool_vsize").drop_duplicates("timestamp")
    return table.set_index(pd.to_datetime(table["timestamp"], unit="s")).sort_index()


def _arrivals(mempool: pd.DataFrame) -> pd.DataFrame:
    """What changed between two snapshots with no block between them. Blocks come at random."""
    steps = mempool.diff()
    is_quiet = (steps["difficulty_adjustment_remainingBlocks"] == 0) & (steps["mempool_vsize"] > 0)
    return steps[is_quiet & (steps["timestamp"] < LONGEST_GAP_S)]


def _bids(arrivals: pd.DataFrame) -> tuple[float, float]:
    """The lognormal's median and spread: a line through the quantiles of the bids."""
    vbytes = arrivals.filter(like=BIN).sum()
    least_rates = np.array([int(name.removeprefix(BIN).split("_")[0]) for name in vbytes.index])
    below = [vbytes[least_rates < rate].sum() / vbytes.sum() for rate in FITTED_RATES_SAT_VB]
    spread, log_median = np.polyfit(stats.norm.ppf(below), np.log(FITTED_RATES_SAT_VB), 1)
    return float(np.exp(log_median)), float(spread)


def fitted(mempool: pd.DataFrame) -> dict[str, object]:
    """From the arrivals alone. The backlog and the fees that blocks take are left to check."""
    arrivals = _arrivals(mempool)
    inflow_vb_s = arrivals["mempool_vsize"] / arrivals["timestamp"]
    times = pd.DatetimeIndex(arrivals.index)
    level = inflow_vb_s / inflow_vb_s.mean()
    by_hour, by_weekday = (level.groupby(part).mean() for part in (times.hour, times.weekday))
    usual = by_hour[times.hour].to_numpy() * by_weekday[times.weekday].to_numpy()
    days = np.log((level / usual).resample("D").mean())
    median_sat_vb, spread = _bids(arrivals)
    workload = workloads.bitcoin(workloads.ALL_YEARS)
    vbytes = workload.shares @ [tx.weight / WITNESS_SCALE for tx in workload.kinds.txs]
    values = {
        "tx_per_s": inflow_vb_s.mean() / vbytes,
        "by_hour": by_hour,
        "by_weekday": by_weekday,
        "day_spread": days.std(),
        "day_correlation": days.autocorr(),
        "fee_median_sat_vb": median_sat_vb,
        "fee_spread": spread,
    }
    return {f"demand.{key}": np.round(value, 2).tolist() for key, value in values.items()}


def observed(mempool: pd.DataFrame) -> dict[str, float]:
    """The metrics that the model must then give."""
    return {
        "backlog_vbytes": mempool["mempool_vsize"].median(),
        "next_block_fee_sat_vb": mempool["mempool_blocks_medianFee"].median(),
    }


if __name__ == "__main__":
    for key, value in fitted(snapshots(Path(sys.argv[1]))).items():
        print(key, "=", value)
