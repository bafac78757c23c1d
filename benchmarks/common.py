"""Timing whole processes. Each script here prints ratios taken within one run of it."""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMAND = Path(sys.executable).with_name("pqcinblock")
ONE_VARIANT = "variant,mean_sign,mean_verify,std_verify\nML-DSA-44,0.08,0.03,0.002\n"
POLL_S = 0.2


@dataclass(frozen=True)
class Cost:
    wall_s: float
    peak_mb: float
    """Of the process and its children together, with shared pages counted once."""

    def __str__(self) -> str:
        return f"{self.wall_s:.2f} s, {self.peak_mb:.0f} MB"


def _tree_mb(root: psutil.Process) -> float:
    try:
        return sum(p.memory_full_info().pss for p in [root, *root.children(recursive=True)]) / 1e6
    except psutil.Error:
        return 0


def cost_of(*command: object, cwd: Path | None = None, watches_memory: bool = True) -> Cost:
    peaks, finished = [0.0], threading.Event()
    start = time.perf_counter()
    process = psutil.Popen([*map(str, command)], cwd=cwd, stdout=subprocess.DEVNULL)

    def watch() -> None:
        # Less often as time goes on: looking costs CPU, and long runs are steady.
        while not finished.wait(max(POLL_S, (time.perf_counter() - start) / 200)):
            peaks.append(_tree_mb(process))

    if watches_memory:
        threading.Thread(target=watch, daemon=True).start()
    status = process.wait()
    finished.set()
    if status:
        sys.exit(f"{command} ended with status {status}")
    return Cost(time.perf_counter() - start, max(peaks))


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(c.wall_s for c in costs), max(c.peak_mb for c in costs))


def ours(*arguments: object, repeats: int = 0) -> Cost:
    """Runs pqcinblock in a scratch folder that holds `one.csv`, the times of one variant.

    Watching memory slows a run that uses every core. So with `repeats`, one more run does that.
    """
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "one.csv").write_text(ONE_VARIANT)
        command = (COMMAND, *arguments, "--verbosity", 0)
        watched = cost_of(*command, cwd=Path(scratch))
        runs = [cost_of(*command, cwd=Path(scratch), watches_memory=False) for _ in range(repeats)]
        return Cost(median_cost(runs or [watched]).wall_s, watched.peak_mb)


def mainnet(chain: str, *assignments: str, repeats: int = 0) -> Cost:
    """One replication of one variant, and of `today` beside it."""
    flags = ("-m", chain, "--scenario", "mainnet", "--runs-simulator", 1, "--no-charts")
    return ours("-i", "one.csv", *flags, "--set", *assignments, repeats=repeats)
