"""Published prices of verifying one signature on Ethereum."""

import csv
from functools import cache
from typing import NamedTuple

from pqcinblock.datasets import FOLDER


class PublishedPrice(NamedTuple):
    gas: int
    key_bytes: int
    signature_bytes: int
    """Both as the verifier takes them; 0 where that is the scheme's own encoding."""
    calls: int
    """That one check takes; 0 if a contract cannot ask for it."""


@cache
def published_prices(variant: str) -> dict[str, PublishedPrice]:
    """By source, with the preferred proposal first."""
    with (FOLDER / "verification-gas.csv").open(newline="", encoding="utf-8") as file:
        return {
            row["source"]: PublishedPrice(*(int(row[name] or 0) for name in PublishedPrice._fields))
            for row in csv.DictReader(file)
            if row["variant"] == variant
        }
