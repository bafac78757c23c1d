"""What a model is given, besides the scheme."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar

import numpy as np

from pqcinblock.chains.scenario import Scenario
from pqcinblock.core.records import Baselines, SignatureProfile
from pqcinblock.core.workload import Workload

ScenarioType = TypeVar("ScenarioType", bound=Scenario)
Tx = TypeVar("Tx")


@dataclass(frozen=True)
class Conditions(Generic[ScenarioType, Tx]):
    scenario: ScenarioType
    workload: Workload[Tx]
    baselines: Baselines
    seed: int
    others: Mapping[str, SignatureProfile] = field(default_factory=dict)
    """The schemes that the scenario names, by its spelling."""

    @property
    def today(self) -> Self:
        """The same under today's rules."""
        return replace(self, scenario=self.scenario.under_todays_rules)

    def entropy(self, purpose: str, replication: int = -1) -> tuple[int, ...]:
        """Common random numbers: it does not depend on the variant."""
        label = f"{self.scenario.chain}/{self.scenario.model}/{purpose}"
        return self.seed, zlib.crc32(label.encode()), replication + 1

    def stream(self, purpose: str, replication: int = -1) -> np.random.Generator:
        return np.random.default_rng(self.entropy(purpose, replication))
