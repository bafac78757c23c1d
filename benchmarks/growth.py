"""Time and memory at the usual size and at ten times that."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from common import Cost, mainnet, ours
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.pipeline.importing import read_input

RAW_ROWS = 460_000


def report(what: str, cost_at: Callable[[int], Cost]) -> None:
    usual, large = cost_at(1), cost_at(10)
    ratios = (
        f"{large.wall_s / usual.wall_s:.1f} × time, {large.peak_mb / usual.peak_mb:.1f} × memory"
    )
    print(f"{what}: {usual}; ten times: {large} ({ratios})", flush=True)


def write_raw(path: Path, rows: int) -> Path:
    """As the original's: 46 variants, with every digit of each float."""
    random = np.random.default_rng(0)
    columns = {name: random.gamma(9, 0.01, rows) for name in ("keypair", "sign", "verify")}
    names = np.repeat([f"variant-{index}" for index in range(46)], rows // 46)
    pd.DataFrame({"variant": names, **columns, "algorithm": "family", "level": 1}).to_csv(
        path, index=False
    )
    return path


def from_raw(folder: Path, rows: int) -> Cost:
    path = write_raw(folder / "raw.csv", rows)
    return ours("-i", path, "-m", 1, "--scenario", "paper", "--runs-simulator", 2, "--no-charts")


if __name__ == "__main__":
    paper = ("-i", "one.csv", "-m", 1, "--scenario", "paper", "--no-charts")
    fast = ("--sign", "ML-DSA-44", "--max-time", 0, "--runs-simulator", 0, "--no-charts")
    report("Ethereum, 7,200 slots", lambda n: mainnet("ethereum", f"blocks={7200 * n}"))
    report("Bitcoin, 100 blocks", lambda n: mainnet("bitcoin", f"blocks={100 * n}"))
    report("paper, 1,000 replications", lambda n: ours(*paper, "--runs-simulator", 1000 * n))
    report("benchmark, 10,000 samples", lambda n: ours(*fast, "--runs", 10_000 * n))
    report(
        "sweep, 10 points",
        lambda n: ours("sweep", *paper, "--quick", "--vary", f"mining.delay_s=1:{10 * n}"),
    )
    with tempfile.TemporaryDirectory() as scratch:
        report("raw CSV, 46,000 rows", lambda n: from_raw(Path(scratch), RAW_ROWS // 10 * n))
        start = time.perf_counter()
        read_input(Path(scratch, "raw.csv"), Reading(print))
        print(f"reading {RAW_ROWS:,} rows: {time.perf_counter() - start:.2f} s")
