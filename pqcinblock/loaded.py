"""A results folder in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pqcinblock.manifest import Manifest
from pqcinblock.records import Measurement


@dataclass(frozen=True, eq=False)
class Results:
    """`tables` is keyed by path without `.csv`."""

    name: str
    manifest: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    measurements: tuple[Measurement, ...] = ()

    @cached_property
    def typed_manifest(self) -> Manifest:
        return Manifest.model_validate(self.manifest)

    def table(self, name: str) -> pd.DataFrame:
        """The table of that name; empty if the study did not make it."""
        return self.tables.get(name, pd.DataFrame())

    @property
    def benchmark(self) -> pd.DataFrame:
        return self.table("benchmark/summary")

    @property
    def simulation(self) -> pd.DataFrame:
        return self.table("simulator/summary")

    @property
    def failures(self) -> pd.DataFrame:
        return self.table("failures")
