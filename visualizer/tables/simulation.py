"""A study's table for each scenario, and the cells that other questions' tables share with it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pqcinblock.core.declarations import CAPACITY, NOT_COVERED, Metric
from pqcinblock.core.names import BASELINES
from pqcinblock.core.results import Results
from pqcinblock.plugin import CLASSICAL, TODAY
from pqcinblock.visualizer.scenario_result import ScenarioResult, by_scenario, scenario_results
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, metric_cell, record_row
from pqcinblock.visualizer.wording import span

ESSENTIAL_COLUMNS = 14
KEPT, KEPT_RANGE = "Capacity kept (%)", "Its 95 % range"
OF_CLASSICAL = "Of classical's (%)"
FEE_AT_TODAYS_RATE = "Fee at today's rate (× today)"
OTHER_RULES = "other-rules"
NO_FIT = Cell("does not fit", 0)


def scenario_sheets(results: Results) -> Iterator[Sheet]:
    yield from map(_sheet, scenario_results(results))
    yield Sheet(
        OTHER_RULES,
        "The leading scheme under the other proposals",
        _other_rules(results),
        is_main=False,
        table=OTHER_RULES,
    )


def _other_rules(results: Results) -> list[Row]:
    return [
        record_row(
            record,
            {
                "Chain": Cell(part.place),
                "Rules": Cell(record["rules"]),
                KEPT: cell_of(100 * record["share_of_today"]),
                OF_CLASSICAL: share_of_classical_cell(record),
                "A draft": cell_of(record.get("is_draft")),
            },
        )
        for part in by_scenario(results, OTHER_RULES)
        for record in part.records
    ]


def share_of_classical_cell(record: Mapping[Any, Any]) -> Cell:
    """Empty where the rules leave today's signatures as they are."""
    share = record.get("share_of_classical", math.nan)
    return Cell("") if share == record["share_of_today"] else cell_of(100 * share)


def variant_cell(scenario: ScenarioResult, variant: str) -> Cell:
    return Cell(scenario.labels[variant]).marked(scenario.row_marks[variant])


def metric_cells(
    scenario: ScenarioResult, variant: str, metrics: Iterable[Metric]
) -> dict[str, Cell]:
    cells = {}
    for metric in metrics:
        cell = metric_cell(metric, scenario.with_range(variant, metric.name))
        if metric.name == CAPACITY and not scenario.fits(variant):
            cell = NO_FIT
        if metric.spans_key and cell.interval:  # Its ends are too far apart for one number.
            cell = Cell(cell.interval, cell.value)
        cells[metric.heading] = cell.marked(scenario.mark(variant, metric.name))
    return cells


def _capacity_cells(scenario: ScenarioResult, variant: str) -> dict[str, Cell]:
    cells = metric_cells(scenario, variant, [scenario.declaration.metric(CAPACITY)])
    return cells | {
        KEPT: cell_of(100 * scenario.kept(variant)),
        KEPT_RANGE: Cell(span(*scenario.kept_range_percent(variant))),
        OF_CLASSICAL: cell_of(
            100 * scenario.kept(variant, CLASSICAL) if variant != TODAY else None
        ),
        FEE_AT_TODAYS_RATE: cell_of(
            scenario.against_today(variant, "cost_per_tx"),
            *scenario.ratio_range(variant, "cost_per_tx"),
        ),
    }


def _sheet(scenario: ScenarioResult) -> Sheet:
    schemes, ranks = scenario.schemes, scenario.ranks(scenario.post_quantum)
    shown = [metric for metric in scenario.declaration.metrics if metric.shown_in == "tables"]
    others = [variant for variant in scenario.variants if variant not in scenario.post_quantum]
    rows = []
    for variant in dict.fromkeys([*others, *ranks, *scenario.variants]):
        scheme = {} if variant in BASELINES else schemes.loc[variant].to_dict()
        cells = {
            "Variant": variant_cell(scenario, variant),
            "Status": cell_of(scheme.get("status")),
            "Level": cell_of(scheme.get("level")),
            "Rank": cell_of(ranks.get(variant)),
        }
        if scenario.has_capacity:
            cells |= _capacity_cells(scenario, variant)
        cells |= metric_cells(scenario, variant, shown)
        if scenario.has_capacity:
            cells["Limit"] = cell_of(scenario.limits.get(variant))
        rows.append(Row(cells, scenario.chain, variant=variant))
    for variant in scenario.uncovered:
        cells = {"Variant": Cell(schemes["label"][variant]), KEPT: Cell(NOT_COVERED)}
        rows.append(Row(cells, scenario.chain, variant=variant))
    metric = scenario.ranked_by
    caption = f"Ranked by {metric.label.lower()}."
    if scenario.has_capacity and scenario.is_ceiling:
        caption += " It is a ceiling: the most that the chain's limits allow."
    if not metric.is_arithmetic:
        caption += " Schemes whose 95 % intervals all overlap share a rank."
    return Sheet(
        scenario.stem,
        scenario.title,
        rows,
        caption,
        essential=ESSENTIAL_COLUMNS,
        is_of_paper_model=not scenario.has_capacity,
    )
