"""Derives the workload and published tables from the source data that SOURCES.md lists.

Usage: python datasets/derive/derive.py DATA [OUTPUT]
"""

import sys
from pathlib import Path

import pandas as pd

from pqcinblock.core.counts import BitcoinCounts, EthereumCounts
from pqcinblock.datasets import FOLDER, workloads
from pqcinblock.inputs.blocks.files import read_blocks

RECENT = (702861, 739990, 866342)
BITCOIN_HEIGHTS = {
    "recent": RECENT,
    "2016": (413567,),
    "2021-2025": sorted((*RECENT, 767430, 778163, 785391, 849250, 892614)),
}
MACHINES = {"laptop-arm": "Laptop ARM", "laptop-x64": "Laptop x64", "desktop": "Desktop"}


def derive_workloads(data: Path, output: Path) -> None:
    for name, heights in BITCOIN_HEIGHTS.items():
        blocks = read_blocks(next(data.rglob(f"block_{height}.bin")) for height in heights).blocks
        payments = [(block.label, block.txs[1:]) for block in blocks]
        workloads.write(output / f"bitcoin-{name}.csv", BitcoinCounts._fields, payments)
    recent = [data / "ethereum" / "blocks", data / "ethereum" / "receipts"]
    for name, folders in {
        "recent": recent,
        "2024-2026": [data / "more-blocks" / "ethereum", *recent],
    }.items():
        txs = [(block.label, block.txs) for block in read_blocks(folders).blocks]
        workloads.write(output / f"ethereum-{name}.csv", EthereumCounts._fields, txs)
    gas = pd.read_csv(data / "ethereum" / "samples" / "gas_used_pow_2017-2021.csv")["gas_used"]
    pooled = [("all", [(used,) for used in gas])]
    workloads.write(output / "ethereum-pow-gas.csv", ["gas_used"], pooled)


def derive_published(data: Path, output: Path) -> None:
    """One row for each machine, variant and quantity, to six significant digits."""
    rows = []
    for folder, machine in MACHINES.items():
        files = {
            "time-evaluation": {name: name for name in ("keypair", "sign", "verify")},
            "blocksim-model-1": {"verify": "bitcoin_block"},
            "blocksim-model-2": {"verify": "ethereum_block"},
        }
        for stem, quantities in files.items():
            table = pd.read_csv(data / "pqcinblock" / folder / f"{stem}-mean-std.csv")
            rows += [
                (machine, row["variant"], quantity, row[f"mean_{name}"], row[f"std_{name}"])
                for row in table.to_dict("records")
                for name, quantity in quantities.items()
            ]
    columns = ["machine", "variant", "quantity", "mean_ms", "std_ms"]
    pd.DataFrame(rows, columns=columns).to_csv(output, index=False, float_format="%.6g")


if __name__ == "__main__":
    source, target = Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else FOLDER
    for name in ("workloads", "published"):
        (target / name).mkdir(parents=True, exist_ok=True)
    derive_workloads(source, target / "workloads")
    derive_published(source, target / "published" / "pqcinblock-paper.csv")
