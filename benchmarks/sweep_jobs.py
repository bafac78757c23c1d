"""A sweep of twelve points on one job and on two, beside two independent processes of half each."""

import time
from concurrent.futures import ThreadPoolExecutor

from common import ours

POINTS = 12


def sweep_s(values: str, jobs: int) -> float:
    flags = ("-i", "one.csv", "-m", 1, "--no-charts", "--jobs", jobs)
    return ours("sweep", *flags, "--vary", f"network.peers={values}").wall_s


if __name__ == "__main__":
    one_s, two_s = sweep_s(f"1:{POINTS}", 1), sweep_s(f"1:{POINTS}", 2)
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(sweep_s, (f"1:{POINTS}:2", f"2:{POINTS}:2"), (1, 1)))
    apart_s = time.perf_counter() - start
    print(f"1 job: {one_s:.1f} s; 2 jobs: {two_s:.1f} s, {one_s / two_s:.2f} × faster")
    print(f"two independent processes: {apart_s:.1f} s, {one_s / apart_s:.2f} × faster")
