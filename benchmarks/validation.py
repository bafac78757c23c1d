"""The simulated figures of docs/validation.md. The exact checks are in the tests."""

import logging
from collections.abc import Iterator

import numpy as np
import pandas as pd

import pqcinblock
from pqcinblock.analysis.paper import paper_tables
from pqcinblock.simulator.shared.mining import Race

TIMES = pd.DataFrame({"variant": ["secp256k1-ECDSA"], "mean_verify": [0.05]})
POOLS = [0.30, 0.29, 0.12, 0.11, 0.08, 0.05, 0.03, 0.01, 0.01]
# Poinsot (Delving Bitcoin 2110): delay in s -> percent stale for the pools of 30, 12, 5 and 1 %.
POINSOT = {
    5: [0.506, 0.811, 0.929, 0.997],
    10: [1.009, 1.619, 1.859, 2.00],
    20: [2.002, 3.242, 3.734, 4.02],
}
# Gervais et al. 2016, standard relay: block MB -> median s and percent stale.
GERVAIS = {
    0.1: (3.18, 0.32),
    0.25: (7.03, 0.88),
    0.5: (13.62, 1.63),
    1: (27.67, 3.17),
    2: (57.79, 6.24),
    4: (133.3, 11.85),
}


def today(
    chain: str, scenario: str = "mainnet", replications: int = 10, **changes: object
) -> pd.Series:
    table = pqcinblock.simulate(
        TIMES, model=chain, scenario=scenario, runs_simulator=replications, set=changes
    )
    return table.query("variant == 'today'").set_index("metric")["mean"]


def paper() -> Iterator[str]:
    for chain, rows in paper_tables([], 1, None, None)["table-vi"].groupby("chain"):
        deviations = rows["std_ms"] / rows["published_std_ms"] - 1
        means = rows["difference"]
        yield f"Table VI, {chain}: means {means.min():+.2%} to {means.max():+.2%}"
        yield f"  deviations {deviations.min():+.0%} to {deviations.max():+.0%}"


def pools() -> Iterator[str]:
    for delay_s, published in POINSOT.items():
        random, race = np.random.default_rng(1), Race(POOLS, 600)
        race.run(random.exponential(600, 100_000), random, lambda _, d=delay_s: [d] * len(POOLS))
        rates = np.array([race.expected_stale_rate_of(pool) for pool in (0, 2, 5, 7)])
        rivals = [np.array([1 - POOLS[p], *POOLS[:p], *POOLS[p + 1 :]]) for p in (0, 2, 5, 7)]
        closed = [(shares * -np.expm1(-shares * delay_s / 600)).sum() for shares in rivals]
        errors = [np.abs(rates / each - 1).max() for each in (closed, np.array(published) / 100)]
        yield f"{delay_s} s: closed form within {errors[0]:.1%}, table within {errors[1]:.1%}"
        yield f"  expected {race.expected_stale_rate:.3%}, counted {race.counted_stale_rate:.3%}"


def bitcoin() -> Iterator[str]:
    metrics = ["propagation_p50_s", "propagation_p90_s", "stale_rate"]
    yield today("bitcoin")[[*metrics, "tx_per_s", "capacity_tx_per_s"]].to_string()
    yield f"2015:\n{today('bitcoin', '2015', 4)[metrics].to_string()}"
    for megabytes, (median_s, stale) in GERVAIS.items():
        changes = {"block.weight_limit": round(4e6 * megabytes), "demand.warm_up_blocks": 10}
        ours = today(
            "bitcoin", "2015", 4, **changes, **{"demand.tx_per_s": 20, "demand.overload_blocks": 0}
        )
        yield (
            f"{megabytes} MB: {ours['propagation_p50_s']:.3g} s against {median_s}; "
            f"{100 * ours['stale_rate']:.3g} % stale against {stale}"
        )


def ethereum() -> Iterator[str]:
    metrics = ["tx_per_s", "arrived_by_deadline_rate", "arrival_p50_s", "missed_rate", "wire_bytes"]
    yield today("ethereum")[metrics].to_string()
    for gas_limit in (4, 30, 60, 120, 200):
        ours = today("ethereum", **{"block.gas_limit": gas_limit * 10**6, "blocks": 200})
        kb = ours["wire_bytes"] / 1e3
        median, tail = (
            1e3 * ours["propagation_p50_s"] / (132 + 0.93 * kb),
            1e3 * ours["propagation_p99_s"] / (655 + 3.66 * kb),
        )
        yield f"{kb:.0f} KB: median {median - 1:+.0%}, 99th percentile {tail - 1:+.0%}"


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Notes on the stand-in times, which `today` hardly feels.
    for part in (paper, pools, bitcoin, ethereum):
        print(*part(), sep="\n", flush=True)
