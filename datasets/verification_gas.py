"""Published prices of verifying one signature on Ethereum."""

import csv
from functools import cache

from pqcinblock.datasets import FOLDER


@cache
def published_gas(variant: str) -> dict[str, int]:
    """Source -> gas, with the preferred proposal first."""
    with (FOLDER / "verification-gas.csv").open(newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file)
        return {row["source"]: int(row["gas"]) for row in rows if row["variant"] == variant}
