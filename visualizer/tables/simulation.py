"""A study's table for each scenario."""

from collections.abc import Iterator

from pqcinblock.declarations import Metric
from pqcinblock.loaded import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.scenario_result import CAPACITY, ScenarioResult, scenario_results
from pqcinblock.visualizer.schemes import schemes_of
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, metric_cell

ESSENTIAL_COLUMNS = 11


def scenario_sheets(results: Results) -> Iterator[Sheet]:
    return map(_sheet, scenario_results(results))


def _cell(scenario: ScenarioResult, variant: str, metric: Metric) -> Cell:
    beyond = scenario.value(variant, metric.extrapolated_by)
    return metric_cell(metric, *scenario.estimate(variant, metric.name), extrapolated=beyond)


def _sheet(scenario: ScenarioResult) -> Sheet:
    schemes, declaration = schemes_of(scenario.results), scenario.declaration
    ranks, rows = scenario.ranks(scenario.post_quantum), []
    for variant in [*(v for v in scenario.variants if v not in ranks), *ranks]:
        scheme = {} if variant == TODAY else schemes.loc[variant].to_dict()
        status = "unmeasured" if scheme.get("origin") == "unmeasured" else scheme.get("status")
        cells = {
            "Variant": Cell(variant),
            "Status": cell_of(status),
            "Rank": cell_of(ranks.get(variant)),
        }
        if scenario.has_capacity:
            cells["Capacity kept (%)"] = cell_of(100 * scenario.against_today(variant, CAPACITY))
            cost = f"{declaration.cost_unit.capitalize()} and fee (× today)"
            cells[cost] = cell_of(scenario.against_today(variant, "cost_per_tx"))
        for metric in (metric for metric in declaration.metrics if metric.shown_in == "tables"):
            cells[metric.heading] = _cell(scenario, variant, metric)
        cells["Level"] = cell_of(scheme.get("level"))
        rows.append(
            Row(cells, scenario.chain, scheme.get("level_group", ""), scheme.get("family", ""))
        )
    basis = "throughput" if scenario.has_capacity else "verification time"
    caption = f"Ranked by {basis}; overlapping 95 % intervals share a rank."
    if any(cell.text.endswith("*") and cell.value for row in rows for cell in row.cells.values()):
        caption += " * Blocks larger than any whose propagation was measured."
    return Sheet(scenario.stem, scenario.title, rows, caption, essential=ESSENTIAL_COLUMNS)
