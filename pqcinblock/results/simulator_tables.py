"""Our tables of the simulation, built from its units."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core import stats
from pqcinblock.core.declarations import AGAINST_TODAY, RANGE_COLUMNS, ChainDeclaration, Metric
from pqcinblock.core.records import Floats
from pqcinblock.plugin import TODAY
from pqcinblock.results.units import Row, SimulationUnit


@dataclass
class Simulated:
    """One scenario at one point of a grid."""

    declaration: ChainDeclaration
    scenario: str
    point: Mapping[str, Any]
    blocks_per_replication: float
    replications: dict[str, list[int]] = field(default_factory=dict)
    samples: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """Variant -> metric -> one value for each of the variant's `replications`."""
    details: dict[str, dict[str, Row]] = field(default_factory=dict)
    ranges: dict[str, dict[str, tuple[float, float]]] = field(default_factory=dict)

    def add(self, unit: SimulationUnit) -> None:
        self.details |= unit.details
        self.ranges |= unit.ranges
        for variant, added in unit.samples.items():
            known = self.samples.setdefault(variant, {})
            numbers = self.replications.setdefault(variant, [])
            for metric in known | added:  # A unit in which no block was made lacks some.
                values = known.setdefault(metric, [math.nan] * len(numbers))
                values += added.get(metric, [math.nan] * len(unit.replications))
            numbers += unit.replications

    def row(self, variant: str, figures: Row) -> Row:
        point = {k: json.dumps(v) if isinstance(v, list) else v for k, v in self.point.items()}
        identity = {"chain": self.declaration.chain, "scenario": self.scenario, "variant": variant}
        return identity | figures | point

    def range_of(self, variant: str, name: str, most: float = math.inf) -> Row:
        low, high = self.ranges.get(variant, {}).get(name, (math.nan, math.nan))
        return {"range_low": low, "range_high": float(np.minimum(high, most))}

    def metrics(self) -> Iterator[tuple[str, str, Floats]]:
        """Each variant, each of its metrics that our tables hold, and that metric's values."""
        for variant, metrics in self.samples.items():
            for metric, values in metrics.items():
                if self.declaration.metric(metric).shown_in != "original":
                    yield variant, metric, np.array(values)


def gather(
    units: Iterable[SimulationUnit], declaration_of: Callable[[str, str], ChainDeclaration]
) -> list[Simulated]:
    """`declaration_of` takes a chain's and a scenario's name."""
    cases: dict[tuple[str, str, str], Simulated] = {}
    for unit in units:
        key = unit.chain, unit.scenario, json.dumps(unit.point)
        if key not in cases:
            declaration = declaration_of(unit.chain, unit.scenario)
            cases[key] = Simulated(
                declaration, unit.scenario, unit.point, unit.blocks_per_replication
            )
        cases[key].add(unit)
    return list(cases.values())


def _estimate(values: Floats, metric: Metric, blocks_each: float) -> tuple[float, float, float]:
    mean, low, high = stats.mean_interval(values)
    if metric.is_arithmetic:
        return mean, mean, mean
    if values.size == 1:
        return mean, math.nan, math.nan
    # A few events say little of their spread, and none say nothing; the binomial bounds do.
    if metric.is_counted or (metric.upper_bound and mean in metric.bounds):
        least, most = stats.share_interval(mean, blocks_each * values.size)
        if math.isnan(least) and low == high:
            return mean, math.nan, math.nan
        low, high = np.fmin(low, least), np.fmax(high, most)
    low, high = np.clip([low, high], *metric.bounds)
    return mean, low, high


def _summary_rows(case: Simulated) -> Iterator[Row]:
    for variant, metric, values in case.metrics():
        if (defined := values[~np.isnan(values)]).size:
            declared = case.declaration.metric(metric)
            mean, low, high = _estimate(defined, declared, case.blocks_per_replication)
            figures = {"metric": metric, "mean": mean, "ci_low": low, "ci_high": high}
            ends = case.range_of(variant, metric, declared.bounds[1])
            yield case.row(variant, figures | {"n": defined.size}) | ends


def _ratio(own: Floats, today: Floats, metric: Metric) -> tuple[float, float, float]:
    ratio, low, high = stats.ratio_interval(own, today)
    if metric.is_arithmetic:
        return ratio, ratio, ratio
    if metric.upper_bound and not (ratio and low < high) and not np.array_equal(own, today):
        return ratio, math.nan, math.nan  # Too few events.
    return ratio, low, high


def _ratio_rows(case: Simulated) -> Iterator[Row]:
    today = case.samples.get(TODAY, {})
    shared = {
        variant: np.intersect1d(numbers, case.replications.get(TODAY, []), return_indices=True)
        for variant, numbers in case.replications.items()
    }
    for variant, metric, values in case.metrics():
        if variant == TODAY or metric not in today:
            continue
        _, own, theirs = shared[variant]
        pairs = np.array([values[own], np.array(today[metric])[theirs]])
        if (pairs := pairs[:, ~np.isnan(pairs).any(axis=0)]).size:
            ratio, low, high = _ratio(pairs[0], pairs[1], case.declaration.metric(metric))
            if not np.isnan(ratio):
                figures = {"metric": metric, "ratio": ratio, "ci_low": low, "ci_high": high}
                ends = case.range_of(variant, metric + AGAINST_TODAY)
                yield case.row(variant, figures | {"n": pairs.shape[1]}) | ends


def simulator_tables(cases: Iterable[Simulated], summary_name: str) -> dict[str, pd.DataFrame]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for case in cases:
        rows[summary_name] += _summary_rows(case)
        rows["simulator/against-today"] += _ratio_rows(case)
        for variant, tables in case.details.items():
            for name, figures in tables.items():
                rows[name].append(case.row(variant, figures))
    frames = {name: pd.DataFrame(table) for name, table in rows.items() if table}
    # The ranges come last: the columns between `n` and them name a point, such as a sweep's keys.
    return {
        name: frame[sorted(frame.columns, key=lambda column: column in RANGE_COLUMNS)]
        for name, frame in frames.items()
    }
