"""What `--measure-jobs` gains in time, and does to the means. One job and several take turns.

Usage: measure_jobs.py [JOBS]
"""

import statistics
import sys
import time

import pandas as pd

import pqcinblock

FAMILIES = ["mldsa", "falcon", "mayo", "cross-rsdp-fast", "sphincs-sha-f"]
MEANS = ["mean_ms", "steady_ms", "ratio"]
PAIRS = 3


def measured(jobs: int) -> tuple[float, pd.DataFrame]:
    start = time.perf_counter()
    table = pqcinblock.measure(FAMILIES, measure_jobs=jobs).query("operation == 'verify'")
    return time.perf_counter() - start, table.set_index("variant")[MEANS]


if __name__ == "__main__":
    jobs, speed_ups, changes = int(sys.argv[1]) if sys.argv[1:] else 2, [], []
    for _ in range(PAIRS):
        (one_s, alone), (many_s, together) = measured(1), measured(jobs)
        speed_ups.append(one_s / many_s)
        changes.append((together / alone - 1).median())
    print(f"{jobs} jobs are {statistics.median(speed_ups):.2f} × faster than one")
    for column, values in pd.DataFrame(changes).items():
        print(f"{column}, median change in each pair: {', '.join(f'{v:+.1%}' for v in values)}")
