"""Where code is known that verifies faster than the library that we time."""

import csv
from fnmatch import fnmatchcase
from functools import cache

from pqcinblock.datasets import FOLDER


@cache
def _rows() -> list[dict[str, str]]:
    with (FOLDER / "faster-code.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def faster_code(variant: str, provider: str) -> str:
    """A clause that follows "since", or nothing."""
    own = (row for row in _rows() if row["provider"] == provider)
    return next((row["clause"] for row in own if fnmatchcase(variant, row["variants"])), "")
