"""The shipped measurement of the default set. `datasets/derive/reference.py` writes it."""

import gzip
from functools import cache
from typing import Any

from pqcinblock.datasets import FOLDER
from pqcinblock.results.units import ImportedUnit

FILE = FOLDER / "reference.json.gz"


class Reference(ImportedUnit):
    date: str
    machine: dict[str, Any]
    libraries: dict[str, str]

    @property
    def origin(self) -> str:
        return f"pqcinblock's reference times ({self.machine['cpu']}, {self.date})"


@cache
def reference() -> Reference:
    return Reference.model_validate_json(gzip.decompress(FILE.read_bytes()))
