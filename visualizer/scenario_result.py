"""One scenario's rows of a table, with what its chain declares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from pqcinblock.core.declarations import (
    CAPACITY,
    CAPACITY_TABLE,
    LOST,
    RANGE_COLUMNS,
    ChainDeclaration,
    Metric,
    point_keys,
)
from pqcinblock.core.manifest import StoredScenario
from pqcinblock.core.names import BASELINES
from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer import marks
from pqcinblock.visualizer.ranking import Estimate, rank
from pqcinblock.visualizer.schemes import MOST_EXAMPLES, schemes_of, with_schemes
from pqcinblock.visualizer.wording import amount, joined


@dataclass(frozen=True, eq=False)
class ScenarioRows:
    results: Results
    scenario: StoredScenario
    declaration: ChainDeclaration
    schemes: pd.DataFrame
    """As `schemes_of` gives them."""
    rows: pd.DataFrame
    """With the columns that `with_schemes` and `with_marks` add."""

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
        return title if name.casefold() in ("mainnet", self.chain) else f"{title} ({name})"

    @property
    def stem(self) -> str:
        return self.scenario.stem

    @property
    def records(self) -> list[dict[Any, Any]]:
        return self.rows.to_dict("records")

    def post_quantum_records(self, records: list[dict[Any, Any]]) -> list[dict[Any, Any]]:
        """Or those of all the schemes, where none is post-quantum."""
        statuses = self.schemes["status"]
        schemes = [record for record in records if record["variant"] not in BASELINES]
        return [r for r in schemes if statuses[r["variant"]] != "classical"] or schemes

    def of(self, table_name: str) -> pd.DataFrame:
        """This scenario's rows of another table."""
        return _rows_of(self.results.tables.get(table_name), self.scenario)


@dataclass(frozen=True, eq=False)
class ScenarioResult(ScenarioRows):
    """A scenario's means. Where they cover a grid, `at_points` gives those of each point."""

    keys: tuple[str, ...] = ()
    """The columns that name a point."""

    def at_points(self) -> Iterator[tuple[dict[str, Any], "ScenarioResult"]]:
        for values, rows in self.rows.groupby(list(self.keys), sort=False):
            yield dict(zip(self.keys, values, strict=True)), replace(self, rows=rows, keys=())

    @cached_property
    def _cells(self) -> dict[tuple[str, str], tuple[Estimate, str]]:
        names = ("variant", "metric", "mark", "mean", "ci_low", "ci_high")
        rows = zip(*(self.rows[name] for name in names), strict=True)
        return {(variant, metric): (Estimate(*ends), mark) for variant, metric, mark, *ends in rows}

    @cached_property
    def labels(self) -> dict[str, str]:
        return dict(zip(self.rows["variant"], self.rows["label"], strict=True))

    @cached_property
    def row_marks(self) -> dict[str, str]:
        return dict(zip(self.rows["variant"], self.rows["row_mark"], strict=True))

    @cached_property
    def limits(self) -> dict[str, str]:
        """Variant -> the limit that binds, in a study. Results of format 1 have none."""
        table = self.of(CAPACITY_TABLE)
        return dict(zip(table["variant"], table.get("limit", []), strict=True))

    @cached_property
    def uncovered(self) -> list[str]:
        """The schemes that its rules do not allow. They have no means."""
        rows = self.of(CAPACITY_TABLE).to_dict("records")
        return [row["variant"] for row in rows if not row.get("covered", True)]

    @property
    def variants(self) -> list[str]:
        return list(self.labels)

    @property
    def has_capacity(self) -> bool:
        return self.declaration.has_capacity

    def fallback_mark(self, variant: str) -> str:
        is_own = self.rows["variant"] == variant
        return marks.FALLBACK if self.rows["is_fallback"][is_own].any() else ""

    def named(self, variant: str) -> str:
        """For a sentence, which has words for what the other signs mean."""
        return self.labels[variant] + self.fallback_mark(variant)

    def estimate(self, variant: str, metric: str) -> Estimate:
        return self._cells.get((variant, metric), (Estimate(), ""))[0]

    @cached_property
    def _ranges(self) -> dict[tuple[str, str], tuple[float, float]]:
        return _ranges_in(self.rows)

    @cached_property
    def _ratio_ranges(self) -> dict[tuple[str, str], tuple[float, float]]:
        return _ranges_in(self.of("simulator/against-today"))

    def with_range(self, variant: str, metric: str) -> Estimate:
        """Between the ends of its range if it has one, or else of its interval."""
        estimate = self.estimate(variant, metric)
        return Estimate(estimate.mean, *self._ranges.get((variant, metric), estimate[1:]))

    def ratio_range(self, variant: str, metric: str) -> tuple[float, float]:
        """Of the ratio to today's, in a study."""
        return self._ratio_ranges.get((variant, metric), (math.nan, math.nan))

    def kept_range_percent(self, variant: str) -> tuple[float, float]:
        low, high = self.ratio_range(variant, CAPACITY)
        return (100 * low, 100 * high) if self.fits(variant) else (math.nan, math.nan)

    def mark(self, variant: str, metric: str) -> str:
        return self._cells.get((variant, metric), (Estimate(), ""))[1]

    def value(self, variant: str, metric: str) -> float:
        return self.estimate(variant, metric).mean

    def against_today(self, variant: str, metric: str) -> float:
        return self.value(variant, metric) / (self.value(TODAY, metric) or math.nan)

    @property
    def is_ceiling(self) -> bool:
        """With no model of demand or network, a capacity is only what the limits allow."""
        return not self.declaration.has("tx_per_s")

    def fits(self, variant: str) -> bool:
        return not self.value(variant, LOST) > 0 and self.value(variant, CAPACITY) != 0

    def kept(self, variant: str, baseline: str = TODAY) -> float:
        """The share of its capacity; none for a scheme whose own transactions are lost."""
        share = self.value(variant, CAPACITY) / (self.value(baseline, CAPACITY) or math.nan)
        return share if self.fits(variant) or math.isnan(share) else 0.0

    def failures(self, variant: str) -> list[Metric]:
        """The metrics by which the chain does not work."""
        return [
            metric
            for metric in self.declaration.metrics
            if metric.fails_above is not None
            and self.value(variant, metric.name) > metric.fails_above
        ]

    def symptoms(self, variant: str) -> str:
        """Why the chain does not work, as a list of metrics and their values."""
        shown = self.failures(variant)
        if not math.isnan(self.value(variant, "tx_per_s")):
            shown.append(self.declaration.metric("tx_per_s"))
        return joined(
            [f"{m.label.lower()} {amount(m, self.value(variant, m.name))}" for m in shown]
        )

    @cached_property
    def post_quantum(self) -> list[str]:
        statuses = self.schemes["status"]
        return [v for v in self.variants if v not in BASELINES and statuses[v] != "classical"]

    @property
    def contenders(self) -> list[str]:
        """The post-quantum schemes, or all of them in a study that has none."""
        return self.post_quantum or [
            variant for variant in self.variants if variant not in BASELINES
        ]

    @cached_property
    def leading(self) -> list[str]:
        """The contenders, best first; of many, the best set of each leading family."""
        ranked = list(dict.fromkeys([*self.ranks(self.contenders), *self.contenders]))
        if len(ranked) <= MOST_EXAMPLES:
            return ranked
        families = self.schemes.loc[ranked].drop_duplicates("family")
        return list(families.index[:MOST_EXAMPLES])

    @property
    def ranked_by(self) -> Metric:
        return self.declaration.metric(CAPACITY if self.has_capacity else "verify_ms")

    def ranks(self, variants: list[str]) -> dict[str, int]:
        """Best first. A scheme that fits no block has none."""
        metric = self.ranked_by
        estimates = {v: self.estimate(v, metric.name) for v in variants if self.fits(v)}
        return rank(estimates, more_is_better=metric.better == "more")


def _ranges_in(rows: pd.DataFrame) -> dict[tuple[str, str], tuple[float, float]]:
    known = rows.reindex(columns=["variant", "metric", *RANGE_COLUMNS]).dropna()
    return {(variant, metric): (low, high) for variant, metric, low, high in known.to_numpy()}


def _rows_of(table: pd.DataFrame | None, scenario: StoredScenario) -> pd.DataFrame:
    if table is None:
        return pd.DataFrame(columns=["chain", "scenario", "variant"])
    return table[(table["chain"] == scenario.chain) & (table["scenario"] == scenario.name)]


def by_scenario(results: Results, table_name: str) -> Iterator[ScenarioRows]:
    manifest, schemes = results.manifest, schemes_of(results)
    for scenario in manifest.scenarios:
        if not (rows := _rows_of(results.tables.get(table_name), scenario)).empty:
            declaration = manifest.declaration(scenario.chain, scenario.name)
            rows = marks.with_marks(with_schemes(rows, schemes))
            yield ScenarioRows(results, scenario, declaration, schemes, rows)


def scenario_results(
    results: Results, table_name: str = "simulator/summary"
) -> list[ScenarioResult]:
    found = []
    for part in by_scenario(results, table_name):
        columns = point_keys(results.tables[table_name].columns)
        keys = tuple(key for key in columns if part.rows[key].notna().any())
        # Results of format 1 have no ranges.
        rows = part.rows.assign(**{end: part.rows.get(end, math.nan) for end in RANGE_COLUMNS})
        capacities, values = part.of(CAPACITY_TABLE), part.scenario.values
        rows = marks.means_with_marks(rows, capacities, part.declaration, values, keys)
        found.append(
            ScenarioResult(results, part.scenario, part.declaration, part.schemes, rows, keys)
        )
    return found
