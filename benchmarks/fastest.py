"""Each family's usual provider against every other, and against other libraries, in one run.

Usage: python benchmarks/fastest.py

It builds the crate in peers/ from the registry. Runners take part if they have been built.
"""

import logging
import os
import subprocess
import tempfile
from pathlib import Path

import pqcinblock
from pqcinblock.algorithms import BUILT_IN
from pqcinblock.benchmarker.providers import built_in_location, describe
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.datasets import catalogue

PEERS = Path(__file__).resolve().parent / "peers"
TARGET = PEERS.parents[1] / "build" / "peers"
FAMILIES = (
    "ML-DSA-44",
    "ML-DSA-87",
    "falcon",
    "fndsa",
    "MAYO-1",
    "MAYO-3",
    "MAYO-5",
    "slh-dsa",
    "sphincs",
)
ALONE = ("SQIsign-I", "FAEST-v2-128f", "BLS12-381", "cross-rsdpg-128-small")
"""No second library of these is known to install."""
SAME_WORK = {"Falcon": "FN-DSA", r"SPHINCS\+(.*)-simple": r"SLH-DSA\1"}
"""Each pair differs only in its encodings, so one's time shows what the other's could be."""
BOUND = 1.2


def build_peers() -> Path:
    command = ["cargo", "build", "--release", "--quiet", "--target-dir", TARGET]
    subprocess.run(command, cwd=PEERS, check=True)
    return next(
        path for path in TARGET.glob("release/libpqcinblock_peers.*") if path.suffix != ".d"
    )


def working_providers() -> list[str]:
    supervisor = Supervisor(60, None, None)
    return [n for n in BUILT_IN if not describe(n, built_in_location(n), supervisor).problem]


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Most providers lack most variants.
    os.environ["PEERS_LIBRARY"] = str(build_peers())
    with tempfile.TemporaryDirectory() as folder:
        results = pqcinblock.run(
            sign=[*FAMILIES, *ALONE],
            levels=[1],
            provider=[*working_providers(), "peers"],
            plugin=[PEERS / "peers.py"],
            runs=400,
            rounds=4,
            runs_simulator=0,
            charts=False,
            output_dir=folder,
        )
        table = results.table("benchmark/summary").query("operation == 'verify'")
    print(
        table.pivot(index="variant", columns="provider", values="ratio")
        .round(2)
        .to_string(na_rep="")
    )
    table["work"] = table["variant"].replace(SAME_WORK, regex=True)
    for row in table.itertuples():
        if row.provider == catalogue.find(row.variant).provider:
            rivals = table[table["work"] == row.work]
            best = rivals.loc[rivals["ratio"].idxmin()]
            lead = row.ratio / best["ratio"]
            verdict = " (over the bound)" if lead > BOUND else ""
            print(
                f"{row.variant} in {row.provider}: {row.ratio:.2f} times ECDSA; {lead:.2f} times "
                f"the fastest of {len(rivals)}, {best['variant']} in {best['provider']}{verdict}"
            )
