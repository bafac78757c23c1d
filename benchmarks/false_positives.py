"""How often `compare` finds a difference between two runs of the same code, and a true 10 %.

The slowdown is real work: a plugin whose verification hashes a tenth more data.
"""

import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

import pqcinblock
from pqcinblock.commands.compare import comparison

VARIANTS = [
    *("ML-DSA-44", "ML-DSA-65", "Dilithium2", "MAYO-2", "MAYO-3", "P-256", "secp256k1-ECDSA"),
    *("secp256k1-Schnorr", "Ed25519", "cross-rsdpg-128-fast", "cross-rsdp-128-fast", "MAYO-1"),
]
RUNS, SLOWDOWNS = 6, 6
SPEED_GAPS = (0, 0.1, 0.2, 0.35, float("inf"))
PLUGIN = """
import hashlib, os
from pqcinblock.plugin import Variant
VARIANTS = [Variant(f"Work-{{n}}", "work", 1) for n in range({variants})]
BALLAST = bytes({ballast_bytes})
class Scheme:
    def keypair(self): return (key := os.urandom(16)), key
    def sign(self, key, message): return hashlib.sha256(key + message).digest()
    def verify(self, key, message, signature):
        hashlib.sha256(BALLAST).digest()
        return self.sign(key, message) == signature
def load(name): return Scheme()
"""


def measured(**options) -> pqcinblock.Results:
    return pqcinblock.run(runs=300, runs_simulator=0, **options)


def compared(*runs: pqcinblock.Results) -> pd.DataFrame:
    tables, _ = comparison([replace(run, name=name) for run, name in zip(runs, "ab", strict=True)])
    return tables["compare"]


if __name__ == "__main__":
    runs = [measured(sign=VARIANTS) for _ in range(RUNS)]
    same = pd.concat(compared(*pair) for pair in itertools.combinations(runs, 2))
    differing = same["verdict"].isin(["slower", "faster"]).sum()
    undecided = (same["verdict"] == "inconclusive").sum()
    print(f"A against A: {differing} of {len(same)} differ, and {undecided} more are inconclusive")
    holds_one = (same["ci_low"] < 1) & (same["ci_high"] > 1)
    by_gap = holds_one.groupby(pd.cut(same["speed_gap"], SPEED_GAPS, right=False).to_numpy())
    for gap, own in by_gap:
        print(f"Speed gap in {gap}: {own.sum()} of {len(own)} intervals hold 1")
    with tempfile.TemporaryDirectory() as scratch:
        sides = []
        for name, ballast_bytes in (("usual", 200_000), ("slower", 220_000)):
            path = Path(scratch, f"{name}.py")
            path.write_text(PLUGIN.format(variants=SLOWDOWNS, ballast_bytes=ballast_bytes))
            sides.append(measured(sign="work", plugin=path))
        table = compared(*sides).query("operation == 'verify' and variant.str.startswith('Work')")
    print(f"A tenth more work: found in {(table['verdict'] == 'slower').sum()} of {len(table)}")
