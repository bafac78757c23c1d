"""A study's table for each scenario, and the cells that other questions' tables share with it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pqcinblock.core.declarations import CAPACITY, NOT_COVERED, Metric
from pqcinblock.core.names import BASELINES
from pqcinblock.core.results import Results
from pqcinblock.plugin import CLASSICAL, TODAY
from pqcinblock.visualizer.scenario_result import ScenarioResult, by_scenario, scenario_results
from pqcinblock.visualizer.schemes import schemes_asked_about
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, metric_cell, record_row
from pqcinblock.visualizer.terms.columns import metric_columns
from pqcinblock.visualizer.terms.keys import rules_in_words
from pqcinblock.visualizer.wording import span

KEPT, KEPT_RANGE = "Capacity kept (%)", "Its 95 % range"
OF_CLASSICAL = "Of classical's (%)"
FEE_AT_TODAYS_RATE = "Fee at today's rate (× today)"
OTHER_RULES = "other-rules"
NO_FIT = Cell("does not fit", 0)


def scenario_sheets(results: Results) -> Iterator[Sheet]:
    scenarios = scenario_results(results)
    has_real_answer = any(scenario.has_capacity for scenario in scenarios)
    for scenario in scenarios:
        yield replace(_sheet(scenario), is_main=scenario.has_capacity or not has_real_answer)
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
            cell = replace(cell, text=cell.interval)
        cells[metric.heading] = cell.marked(scenario.mark(variant, metric.name))
    return cells


def _capacity_cells(scenario: ScenarioResult, variant: str) -> dict[str, Cell]:
    of_classical = 100 * scenario.kept(variant, CLASSICAL) if variant != TODAY else None
    fee = scenario.against_today(variant, "cost_per_tx")
    return {
        KEPT: cell_of(100 * scenario.kept(variant), *scenario.kept_range_percent(variant)),
        KEPT_RANGE: Cell(span(*scenario.kept_range_percent(variant))),
        OF_CLASSICAL: cell_of(of_classical),
        **metric_cells(scenario, variant, [scenario.declaration.metric(CAPACITY)]),
        FEE_AT_TODAYS_RATE: cell_of(fee, *scenario.ratio_range(variant, "cost_per_tx")),
    }


def _brief_variants(scenario: ScenarioResult) -> set[str]:
    others = set(schemes_asked_about(scenario.results)) - set(scenario.contenders)
    return {*BASELINES, *scenario.leading, *others}


def _rows(scenario: ScenarioResult) -> Iterator[Row]:
    schemes, ranks = scenario.schemes, scenario.ranks(scenario.post_quantum)
    shown = [metric for metric in scenario.declaration.metrics if metric.shown_in == "tables"]
    baselines = [variant for variant in BASELINES if variant in scenario.variants]
    brief = _brief_variants(scenario)
    for variant in dict.fromkeys([*baselines, *ranks, *scenario.post_quantum, *scenario.variants]):
        scheme = {} if variant in BASELINES else schemes.loc[variant].to_dict()
        cells = {"Variant": variant_cell(scenario, variant)}
        if scenario.has_capacity:
            cells |= _capacity_cells(scenario, variant)
        cells |= metric_cells(scenario, variant, shown)
        cells |= {
            "Limit": cell_of(scenario.limits.get(variant)),
            "Status": cell_of(scheme.get("status")),
            "Level": cell_of(scheme.get("level")),
            "Rank": cell_of(ranks.get(variant)),
        }
        yield Row(cells, scenario.chain, variant=variant, is_brief=variant in brief)
    for variant in scenario.uncovered:
        cells = {"Variant": Cell(schemes["label"][variant]), KEPT: Cell(NOT_COVERED)}
        yield Row(cells, scenario.chain, variant=variant, is_brief=False)


def _brief_headings(scenario: ScenarioResult) -> list[str]:
    ranked_by = scenario.ranked_by.heading
    if not scenario.has_capacity:
        return ["Variant", ranked_by, scenario.declaration.metric("artifact_bytes").heading, "Rank"]
    last = OF_CLASSICAL if CLASSICAL in scenario.variants else "Status"
    return ["Variant", KEPT, KEPT_RANGE, ranked_by, FEE_AT_TODAYS_RATE, last]


def _sheet(scenario: ScenarioResult) -> Sheet:
    caption = rules_in_words(scenario.declaration, scenario.scenario)
    if scenario.has_capacity and scenario.is_ceiling:
        caption += " Capacity is a ceiling: the most that the chain's limits allow."
    left_out = ""
    if len(scenario.leading) < (count := len(scenario.contenders)):
        left_out = f"Of {count} schemes, these are the best of the leading families."
    return Sheet(
        scenario.stem,
        scenario.title,
        list(_rows(scenario)),
        caption.strip(),
        brief=_brief_headings(scenario),
        brief_caption=left_out,
        own_columns=metric_columns(scenario.declaration.metrics),
        scenario=scenario.stem,
        is_of_paper_model=not scenario.has_capacity,
    )
