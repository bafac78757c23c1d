"""How well separate runs agree on each variant's ratio to the baseline.

Usage: agreement.py [FOLDER FOLDER...]

Without folders it measures the default set twice, the second time with `--precision 5%`.
"""

import itertools
import sys
import time

import numpy as np
import pandas as pd

import pqcinblock
from pqcinblock.datasets.catalogue import ECDSA


def ratios(results: pqcinblock.Results) -> pd.DataFrame:
    table = results.benchmark.query("operation == 'verify'").set_index("variant")
    return pd.DataFrame(
        {
            "steady": np.log(table["ratio"]),
            "raw": np.log(table["mean_ms"] / table["mean_ms"][ECDSA]),
            "half_width": np.log(table["ratio_high"] / table["ratio"]),
        }
    ).drop(ECDSA)


def measured(**options) -> pqcinblock.Results:
    start = time.perf_counter()
    results = pqcinblock.run(runs_simulator=0, **options)
    print(f"The default set, with {options or 'no options'}: {time.perf_counter() - start:.0f} s")
    return results


if __name__ == "__main__":
    runs = list(map(pqcinblock.load, sys.argv[1:]))
    tables = list(map(ratios, runs or [measured(), measured(precision="5%")]))
    pairs = list(itertools.combinations(tables, 2))
    gaps = pd.concat((first - second).abs() for first, second in pairs).dropna()
    allowed = pd.concat(np.hypot(a["half_width"], b["half_width"]) for a, b in pairs).dropna()
    print(f"Median gap between runs: {gaps['steady'].median():.1%}; ", end="")
    print(f"from the means as measured, {gaps['raw'].median():.1%}")
    print(f"Nine in ten are within {gaps['steady'].quantile(0.9):.1%}")
    print(f"Median interval: ±{pd.concat(tables)['half_width'].median():.1%}")
    print(f"Gaps within the two intervals: {(gaps['steady'] <= allowed).mean():.0%}")
