"""Our tables of the simulation, built from its units."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock import stats
from pqcinblock.plugin import TODAY
from pqcinblock.records import Floats

Row = dict[str, Any]
PUBLISHED_PREFIX = "published_"
"""Metrics averaged as the paper does. They go into the original's files only."""


@dataclass
class Outcome:
    """One scenario at one point of a grid."""

    chain: str
    scenario: str
    point: Mapping[str, Any]
    samples: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    details: dict[str, dict[str, Row]] = field(default_factory=dict)

    def row(self, variant: str, figures: Row) -> Row:
        point = {k: json.dumps(v) if isinstance(v, list) else v for k, v in self.point.items()}
        return (
            {"chain": self.chain, "scenario": self.scenario, "variant": variant} | figures | point
        )


def gather(units: Iterable[Mapping[str, Any]]) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    for unit in units:
        outcome = Outcome(unit["chain"], unit["scenario"], unit["point"])
        outcome = outcomes.setdefault(unit["case"], outcome)
        outcome.details |= unit["details"]
        for variant, metrics in unit["samples"].items():
            for metric, values in metrics.items():
                outcome.samples.setdefault(variant, {}).setdefault(metric, []).extend(values)
    return list(outcomes.values())


def _metrics(outcome: Outcome) -> Iterator[tuple[str, str, Floats]]:
    for variant, metrics in outcome.samples.items():
        for metric, values in metrics.items():
            if not metric.startswith(PUBLISHED_PREFIX):
                yield variant, metric, np.array(values)


def _summary_rows(outcome: Outcome) -> Iterator[Row]:
    for variant, metric, values in _metrics(outcome):
        if (defined := values[~np.isnan(values)]).size:
            mean, low, high = stats.mean_interval(defined)
            # No metric is negative, and no rate above 1.
            low, high = np.clip([low, high], 0, 1 if "_rate" in metric else np.inf)
            figures = {"metric": metric, "mean": mean, "ci_low": low, "ci_high": high}
            yield outcome.row(variant, figures | {"n": defined.size})


def _ratio_rows(outcome: Outcome) -> Iterator[Row]:
    today = outcome.samples.get(TODAY, {})
    for variant, metric, values in _metrics(outcome):
        if variant != TODAY and len(today.get(metric, ())) == values.size:
            ratio, low, high = stats.ratio_interval(values, np.array(today[metric]))
            if not np.isnan(ratio):
                figures = {"metric": metric, "ratio": ratio, "ci_low": low, "ci_high": high}
                yield outcome.row(variant, figures | {"n": values.size})


def simulator_tables(outcomes: Iterable[Outcome], is_sweep: bool) -> dict[str, pd.DataFrame]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for outcome in outcomes:
        rows["sweep" if is_sweep else "simulator/summary"] += _summary_rows(outcome)
        rows["simulator/against-today"] += _ratio_rows(outcome)
        for variant, tables in outcome.details.items():
            for name, figures in tables.items():
                rows[f"simulator/{name}"].append(outcome.row(variant, figures))
    return {name: pd.DataFrame(table) for name, table in rows.items()}
