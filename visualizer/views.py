"""The shapes in which charts, tables and findings all read a study."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results

UNRATED = "unrated"


def with_level_groups(table: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Adds `level_group`. A family with no level 1 set joins level 1 with its level 2 set."""
    asked = results.manifest.get("settings", {}).get("levels") or [1]
    has_level_1 = table["family"].isin(table["family"][table["level"] == 1])
    joins = (table["level"] == 2) & ~has_level_1 & (1 in asked)
    levels = table["level"].mask(joins, 1)
    return table.assign(level_group=[UNRATED if pd.isna(v) else str(int(v)) for v in levels])


def schemes(results: Results) -> pd.DataFrame:
    """Indexed by variant."""
    return with_level_groups(results.table("schemes"), results).set_index("variant")


def measured(results: Results, *names: str) -> pd.DataFrame:
    """Benchmark tables as one, with a `label` that names the provider where there are rivals."""
    table = pd.concat([results.table(name) for name in names], ignore_index=True)
    if table.empty:
        return table
    has_rivals = table.groupby("variant")["provider"].transform("nunique") > 1
    labels = table["variant"].mask(has_rivals, table["variant"] + "@" + table["provider"])
    return with_level_groups(table.assign(label=labels), results)


def at_first_message_size(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop_duplicates(["label", "operation"])


@dataclass(frozen=True, eq=False)
class Outcome:
    """One simulated scenario, as frames of variants by metrics."""

    scenario: Mapping[str, Any]
    mean: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame

    @property
    def chain(self) -> str:
        return str(self.scenario["chain"])

    @property
    def is_mainnet(self) -> bool:
        return self.scenario["model"] == "mainnet" and TODAY in self.mean.index

    @property
    def title(self) -> str:
        return f"{self.chain.capitalize()}, {self.scenario['name']} scenario"

    def value(self, variant: str, metric: str) -> float:
        return float(self.mean[metric][variant]) if metric in self.mean else np.nan

    def against_today(self, variant: str, metric: str) -> float:
        return self.value(variant, metric) / (self.value(TODAY, metric) or np.nan)

    def ranks(self, variants: list[str]) -> dict[str, int]:
        """Best first: by throughput on mainnet, and by verification time in the paper's model."""
        metric, sign = ("tx_per_s", -1) if self.is_mainnet else ("verify_ms", 1)
        if metric not in self.mean:
            return {}
        variants = [variant for variant in variants if variant in self.mean.index]
        ends = [
            sign * end[metric].fillna(self.mean[metric])[variants] for end in (self.low, self.high)
        ]
        ranks = rank_intervals(
            {v: (min(a, b), max(a, b)) for v, a, b in zip(variants, *ends, strict=True)}
        )
        order = "capacity_tx_per_s" if self.is_mainnet else metric
        return dict(
            sorted(ranks.items(), key=lambda item: (item[1], sign * self.value(item[0], order)))
        )


def rank_intervals(intervals: Mapping[str, tuple[float, float]]) -> dict[str, int]:
    """Lowest first. Overlapping intervals share a rank, and the next rank skips their number."""
    ranks: dict[str, int] = {}
    rank, reach = 1, -np.inf
    for name, (low, high) in sorted(intervals.items(), key=lambda item: item[1]):
        if low > reach:
            rank = len(ranks) + 1
        ranks[name], reach = rank, max(reach, high)
    return ranks


def outcomes(results: Results) -> Iterator[Outcome]:
    summary = results.simulation
    if summary.empty or results.manifest["kind"] != "study":
        return
    for scenario in results.manifest["scenarios"]:
        rows = summary[
            (summary["chain"] == scenario["chain"]) & (summary["scenario"] == scenario["name"])
        ]
        if not rows.empty:
            wide = rows.pivot(index="variant", columns="metric").loc[rows["variant"].unique()]
            frames = (
                pd.DataFrame(wide[column]).astype(float) for column in ("mean", "ci_low", "ci_high")
            )
            yield Outcome(scenario, *frames)


def post_quantum(results: Results, outcome: Outcome) -> list[str]:
    statuses = schemes(results)["status"]
    return [v for v in outcome.mean.index if v != TODAY and statuses[v] != "classical"]


def contenders(results: Results, outcome: Outcome) -> list[str]:
    """The post-quantum schemes, or all of them in a study that has none."""
    return post_quantum(results, outcome) or [v for v in outcome.mean.index if v != TODAY]


def sweep_keys(rows: pd.DataFrame) -> list[str]:
    """The varied keys that apply to these rows of sweep.csv. They follow the column `n`."""
    columns = list(rows.columns)
    return [key for key in columns[columns.index("n") + 1 :] if rows[key].notna().any()]
