"""What a model is asked, and what it answers."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from pqcinblock.records import Baselines
from pqcinblock.simulator.parameters import Scenario

ScenarioType = TypeVar("ScenarioType", bound=Scenario)
Tx = TypeVar("Tx")
Metrics = dict[str, float]
Samples = dict[str, dict[str, list[float]]]
"""Variant -> metric -> one value for each replication."""
Details = dict[str, dict[str, object]]
"""Table -> one variant's row, for figures that are arithmetic and need no simulation."""


@dataclass(frozen=True)
class Setting(Generic[ScenarioType, Tx]):
    """Everything that a simulation needs besides the scheme."""

    scenario: ScenarioType
    workload: Sequence[Tx]
    baselines: Baselines
    seed: int

    def stream(self, purpose: str, replication: int = -1) -> np.random.Generator:
        """The variant has no part in it, so all variants share their luck."""
        label = f"{self.scenario.chain}/{self.scenario.model}/{purpose}"
        return np.random.default_rng([self.seed, zlib.crc32(label.encode()), replication + 1])


def by_metric(replications: Sequence[Metrics]) -> dict[str, list[float]]:
    """A replication that made no block lacks some metrics; they are NaN."""
    names = dict.fromkeys(name for metrics in replications for name in metrics)
    return {name: [float(metrics.get(name, np.nan)) for metrics in replications] for name in names}
