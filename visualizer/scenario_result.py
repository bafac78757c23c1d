"""One scenario's rows of a table, with what its chain declares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pqcinblock.declarations import ChainDeclaration
from pqcinblock.loaded import Results
from pqcinblock.manifest import StoredScenario
from pqcinblock.plugin import TODAY
from pqcinblock.text import slug
from pqcinblock.visualizer.ranking import rank_intervals
from pqcinblock.visualizer.schemes import schemes_of, with_schemes

CAPACITY = "capacity_tx_per_s"


@dataclass(frozen=True, eq=False)
class ScenarioRows:
    results: Results
    scenario: StoredScenario
    declaration: ChainDeclaration
    rows: pd.DataFrame
    """With the columns that `with_schemes` adds."""

    @property
    def chain(self) -> str:
        return self.scenario.chain

    @property
    def title(self) -> str:
        return f"{self.declaration.title}, {self.scenario.name} scenario"

    @property
    def place(self) -> str:
        """For a sentence: "Ethereum", or "Ethereum (glamsterdam)"."""
        name, title = self.scenario.name, self.declaration.title
        return title if name in ("mainnet", self.chain) else f"{title} ({name})"

    @property
    def stem(self) -> str:
        """For a file's name."""
        return f"{slug(self.chain)}-{slug(self.scenario.name)}"

    def of(self, table_name: str) -> pd.DataFrame:
        """This scenario's rows of another table."""
        return _rows_of(self.results.tables.get(table_name), self.scenario)


def _rows_of(table: pd.DataFrame | None, scenario: StoredScenario) -> pd.DataFrame:
    if table is None:
        return pd.DataFrame(columns=["chain", "scenario", "variant"])
    return table[(table["chain"] == scenario.chain) & (table["scenario"] == scenario.name)]


def by_scenario(results: Results, table_name: str) -> Iterator[ScenarioRows]:
    manifest = results.typed_manifest
    for scenario in manifest.scenarios:
        if not (rows := _rows_of(results.tables.get(table_name), scenario)).empty:
            declaration = manifest.declaration(scenario.chain, scenario.name)
            yield ScenarioRows(results, scenario, declaration, with_schemes(rows, results))


class ScenarioResult(ScenarioRows):
    """A study's means for one scenario."""

    @cached_property
    def _cells(self) -> dict[tuple[str, str], tuple[float, float, float]]:
        columns = (self.rows[name] for name in ("variant", "metric", "mean", "ci_low", "ci_high"))
        return {(v, m): (mean, low, high) for v, m, mean, low, high in zip(*columns, strict=True)}

    @cached_property
    def variants(self) -> list[str]:
        return list(self.rows["variant"].unique())

    @property
    def has_capacity(self) -> bool:
        return self.declaration.has_capacity

    def estimate(self, variant: str, metric: str) -> tuple[float, float, float]:
        """The mean and its interval."""
        return self._cells.get((variant, metric), (math.nan,) * 3)

    def value(self, variant: str, metric: str) -> float:
        return self.estimate(variant, metric)[0]

    def against_today(self, variant: str, metric: str) -> float:
        return self.value(variant, metric) / (self.value(TODAY, metric) or math.nan)

    @cached_property
    def post_quantum(self) -> list[str]:
        statuses = schemes_of(self.results)["status"]
        return [v for v in self.variants if v != TODAY and statuses[v] != "classical"]

    @property
    def contenders(self) -> list[str]:
        """The post-quantum schemes, or all of them in a study that has none."""
        return self.post_quantum or [variant for variant in self.variants if variant != TODAY]

    def ranks(self, variants: list[str]) -> dict[str, int]:
        """Best first: by throughput on mainnet, and by verification time in the paper's model."""
        metric, sign = ("tx_per_s", -1) if self.has_capacity else ("verify_ms", 1)
        intervals = {}
        for variant in variants:
            mean, *ends = self.estimate(variant, metric)
            if not math.isnan(mean):
                low, high = sorted(sign * (mean if math.isnan(end) else end) for end in ends)
                intervals[variant] = low, high
        ranks, order = rank_intervals(intervals), CAPACITY if self.has_capacity else metric
        return dict(
            sorted(ranks.items(), key=lambda item: (item[1], sign * self.value(item[0], order)))
        )


def scenario_results(results: Results) -> list[ScenarioResult]:
    return [ScenarioResult(**vars(part)) for part in by_scenario(results, "simulator/summary")]
