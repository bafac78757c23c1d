"""A results folder in memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from pqcinblock.core.declarations import ORIGINAL_MODELS
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.manifest import Manifest
from pqcinblock.core.records import Measurement, SignatureProfile

OPTIONAL_TABLES = {
    *("schemes", "notes", "failures", "missing", "sweep", "break-even", "replay", "migration"),
    *("cost", "worst-case", "proposals", "sensitivity", "sensitivity-together", "other-rules"),
    *("adoption", "compare", "table-v", "table-vi"),
    *(f"benchmark/{name}" for name in ("summary", "baseline", "scaling", "memory", "kem")),
    *("benchmark/kem-handshake", "benchmark/time-evaluation-mean-std"),
    *(f"benchmark/{name}" for name in ("tls", "tls-latency", "tls-unavailable")),
    *("benchmark/energy", "benchmark/measure-jobs"),
    *(f"simulator/{name}" for name in ("summary", "against-today", "capacity", "bitcoin-limits")),
    *("simulator/ethereum-prices", "simulator/ethereum-validators"),
    *(f"simulator/blocksim-model-{number}-mean-std" for number in ORIGINAL_MODELS.values()),
}
"""Programs may ask for these, and test the answer for being empty."""


@dataclass(frozen=True, eq=False)
class Results:
    """`tables` is keyed by path without `.csv`."""

    name: str
    manifest: Manifest
    tables: Mapping[str, pd.DataFrame]
    measurements: tuple[Measurement, ...] = ()
    schemes: tuple[SignatureProfile, ...] = ()
    baselines: tuple[SignatureProfile, ...] = ()
    """Both as the simulator was given them."""
    saved: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)
    """What reads each CSV of the folder, such as a figure's numbers."""

    def table(self, name: str) -> pd.DataFrame:
        """The table with that path. It is empty if only other runs make it."""
        name = str(name).removesuffix(".csv")
        if name in self.tables:
            return self.tables[name]
        if name in OPTIONAL_TABLES:
            return pd.DataFrame()
        if name in self.saved:
            return self.saved[name]()
        by_ending = [known for known in self.tables if known.endswith(f"/{name}")]
        hint = did_you_mean(next(iter(by_ending), name), [*self.tables, *self.saved])
        raise InputError(f"no table {name!r}{hint}; these results have {', '.join(self.tables)}")

    @property
    def benchmark(self) -> pd.DataFrame:
        return self.table("benchmark/summary")

    @property
    def simulation(self) -> pd.DataFrame:
        return self.table("simulator/summary")

    @property
    def failures(self) -> pd.DataFrame:
        return self.table("failures")
