"""What `sensitivity` found."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pqcinblock.core.names import slug
from pqcinblock.core.results import Results
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart
from pqcinblock.visualizer.ranking import Estimate
from pqcinblock.visualizer.scenario_result import ScenarioRows, by_scenario
from pqcinblock.visualizer.tables.sheet import (
    Cell,
    Sheet,
    cell_of,
    metric_cell,
    record_row,
    setting_cell,
)
from pqcinblock.visualizer.terms.keys import heading_of, noun_of
from pqcinblock.visualizer.wording import amount, number, span

MOST_BARS = 6
ONE_AT_A_TIME = {"at_low": "At its low end", "at_high": "At its high end"}
TOGETHER = {"at_usual": "Usual", "least": "Least", "median": "Median", "greatest": "Greatest"}


def _movers(part: ScenarioRows, record: dict[Any, Any]) -> pd.DataFrame:
    """The values that move this variant's metric, greatest first."""
    rows = part.of("sensitivity")
    is_own = (rows["variant"] == record["variant"]) & (rows["metric"] == record["metric"])
    return pd.DataFrame(rows[is_own & (rows["at_low"] != rows["at_high"])])


def _top_key(part: ScenarioRows, record: dict[Any, Any]) -> str:
    """Empty if no assumed value moves the metric."""
    return next(iter(_movers(part, record)["key"]), "")


def findings(results: Results) -> Iterator[Finding]:
    for part in by_scenario(results, "sensitivity-together"):
        records = part.post_quantum_records(part.records)
        if first := [record for record in records if record["variant"] == records[0]["variant"]]:
            sentences = [_sentence(part, record) for record in first]
            keys = [_top_key(part, record) for record in first]
            yield Finding(sentences, keys, most_in_summary=3)


def _sentence(part: ScenarioRows, record: dict[Any, Any]) -> str:
    metric, movers = part.declaration.metric(record["metric"]), _movers(part, record)
    usual = amount(metric, record["at_usual"])
    text = f"With {record['label']} on {part.place}, “{metric.label}” is {usual}"
    if movers.empty:
        return f"{text}, and no assumption moves it."
    top = movers.iloc[0]
    ends = sorted(metric.scale * top[column] for column in ONE_AT_A_TIME)
    text += f"; it is moved most by the {noun_of(top['key'])} ({span(*ends) or number(ends[0])})"
    together = span(metric.scale * record["least"], metric.scale * record["greatest"])
    return text + (f", and all the assumptions together give {together}." if together else ".")


def _cells(part: ScenarioRows, record: dict[Any, Any], columns: dict[str, str]) -> dict[str, Cell]:
    metric = part.declaration.metric(record["metric"])
    return {name: metric_cell(metric, Estimate(record[column])) for column, name in columns.items()}


def _metric(part: ScenarioRows, record: dict[Any, Any]) -> dict[str, Cell]:
    return {"Metric": Cell(part.declaration.metric(record["metric"]).heading)}


def _together_sheet(part: ScenarioRows) -> Sheet:
    rows, keys = [], []
    for record in part.records:
        key = _top_key(part, record)
        cells = _metric(part, record) | _cells(part, record, TOGETHER)
        rows.append(record_row(record, cells | {"Moved most by": Cell(key and noun_of(key))}))
        keys.append(key)
    name = f"sensitivity-together-{part.stem}"
    title = f"{part.title}: all assumed values vary together"
    caption = f"Over {part.records[0]['points']} points of a Latin hypercube."
    brief = ["Variant", "Metric", "Usual", "Least", "Greatest"]
    return Sheet(name, title, rows, caption, brief=brief, table="sensitivity-together", keys=keys)


def _one_at_a_time_sheet(part: ScenarioRows) -> Sheet:
    rows, keys = [], []
    for record in part.records:
        if record["at_low"] == record["at_high"]:
            continue
        cells = _metric(part, record) | {
            "Rank": cell_of(record["rank"]),
            "Assumption": Cell(heading_of(record["key"])),
            "From": setting_cell(record["low_value"]),
            "To": setting_cell(record["high_value"]),
        }
        cells |= _cells(part, record, ONE_AT_A_TIME) | {"Key": Cell(record["key"])}
        rows.append(record_row(record, cells))
        keys.append(record["key"])
    name, title = f"sensitivity-{part.stem}", f"{part.title}: one value at a time"
    brief = ["Variant", "Metric", "Assumption", *ONE_AT_A_TIME.values()]
    return Sheet(name, title, rows, is_main=False, brief=brief, table="sensitivity", keys=keys)


def sheets(results: Results) -> Iterator[Sheet]:
    yield from map(_together_sheet, by_scenario(results, "sensitivity-together"))
    yield from map(_one_at_a_time_sheet, by_scenario(results, "sensitivity"))


def charts(results: Results) -> Iterator[Chart]:
    """For each scheme, a tornado for each metric that moves between two ends."""
    for part in by_scenario(results, "sensitivity-together"):
        panels: dict[tuple[str, str], list[pd.DataFrame]] = {}
        for record in part.post_quantum_records(part.records):
            metric, rows = part.declaration.metric(record["metric"]), _movers(part, record)
            if not rows.empty and record["greatest"] < math.inf:
                numbers = rows[[*ONE_AT_A_TIME, "at_usual"]].head(MOST_BARS) * metric.scale
                panel = numbers.assign(
                    label=rows["key"].map(heading_of), panel=metric.heading, key=rows["key"]
                )
                panels.setdefault((record["variant"], record["label"]), []).append(panel)
        for (variant, label), own in panels.items():
            name = f"{SIMULATOR_GRAPHS}/sensitivity-{part.stem}-{slug(variant)}"
            title = f"{part.title}: what moves the figures of {label}"
            data = pd.concat(own, ignore_index=True)
            yield Chart(name, title, data, "tornado", chain=part.chain, keys=list(data["key"]))
