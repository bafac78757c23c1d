"""What `proposals` found: for each chain and scheme, a table and a chart."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core.declarations import FULL_BLOCK, NOT_COVERED
from pqcinblock.core.names import BASELINES, slug
from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, as_panels, bar_chart
from pqcinblock.visualizer.marks import FAILING
from pqcinblock.visualizer.scenario_result import by_scenario
from pqcinblock.visualizer.schemes import schemes_of
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, ranged_cell
from pqcinblock.visualizer.tables.simulation import (
    FEE_AT_TODAYS_RATE,
    KEPT,
    KEPT_RANGE,
    OF_CLASSICAL,
    share_of_classical_cell,
)
from pqcinblock.visualizer.terms.columns import Column
from pqcinblock.visualizer.wording import joined, percent

COLUMNS = {
    "share_of_today": (KEPT, 100),
    "cost_per_tx_vs_today": (FEE_AT_TODAYS_RATE, 1),
    FULL_BLOCK: ("Full block (MB)", 1e-6),
    "relay_gb_per_month": ("Bandwidth (GB/month)", 1),
    "worst_verify_ms": ("Slowest block (s)", 1e-3),
    "worst_size_bytes": ("Largest block (MB)", 1e-6),
}
HEADINGS = [heading for heading, _ in COLUMNS.values()]
FEE_BEFORE = "Fee before a quantum computer (× today)"
BRIEF = ["Rules", KEPT, KEPT_RANGE, OF_CLASSICAL, FEE_AT_TODAYS_RATE, "Slowest block (s)"]
MOST_FINDINGS = 6


@dataclass(frozen=True)
class Comparison:
    chain_title: str
    scheme_label: str
    rows: pd.DataFrame
    """The baselines' and the scheme's in each scenario, with a column for each of `HEADINGS`."""

    @property
    def own(self) -> pd.DataFrame:
        return self.rows[~self.rows["variant"].isin(BASELINES)]

    @property
    def name(self) -> str:
        first = self.own.iloc[0]
        return f"proposals-{slug(first['chain'])}-{slug(first['variant'])}"

    @property
    def title(self) -> str:
        return f"{self.scheme_label} on {self.chain_title}, under each proposal"


def _comparisons(results: Results) -> Iterator[Comparison]:
    parts = list(by_scenario(results, "proposals"))
    for title in dict.fromkeys(part.declaration.title for part in parts):
        rows = pd.concat(part.rows for part in parts if part.declaration.title == title)
        is_baseline, is_behind = (
            rows["variant"].isin(BASELINES),
            rows["proving_load"].astype(float) > 1,
        )
        is_first_today = rows.index == rows.index[rows["variant"] == TODAY][0]
        baselines = (rows["variant"] + ", " + rows["scenario"]).mask(is_first_today, TODAY)
        rows = rows.assign(
            **{name: rows[column].astype(float) * k for column, (name, k) in COLUMNS.items()},
            rules=rows["scenario"].mask(is_baseline, baselines),
            covered=rows.get("covered", True),  # Format 2 has figures for every pair.
            is_behind=is_behind,
            row_mark=rows["row_mark"] + np.where(is_behind, FAILING, ""),
        )
        for label, own in rows[~is_baseline].groupby("label", sort=False):
            has_figures = rows["scenario"].isin(own["scenario"][own["covered"]])
            is_shown = (is_baseline & has_figures) | is_first_today | rows.index.isin(own.index)
            yield Comparison(title, str(label), rows[is_shown])


def findings(results: Results) -> Iterator[Finding]:
    """Standardised schemes come first, and the chains take turns."""
    places = {"standardised": 0, "classical": 2}
    statuses, order = schemes_of(results)["status"], list(schemes_of(results).index)

    def importance(comparison: Comparison) -> tuple[int, int]:
        variant = comparison.own["variant"].iloc[0]
        return places.get(statuses[variant], 1), order.index(variant)

    for comparison in sorted(_comparisons(results), key=importance)[:MOST_FINDINGS]:
        yield Finding(list(_sentences(comparison)))


def _ends(records: Iterable[dict[Any, Any]]) -> list[dict[Any, Any]]:
    ranked = [record for record in records if record["share_of_today"] >= 0]
    ranked.sort(key=lambda record: record["share_of_today"])
    return ranked[:1] + ranked[1:][-1:]


def shares_in_words(records: Iterable[dict[Any, Any]], name_column: str) -> str:
    """From the least share of today's capacity to the greatest, each with its rules."""

    def words(record: dict[Any, Any]) -> str:
        rules, other = record[name_column], share_of_classical_cell(record).text
        more = other and f", where that is {other} % of what today's signatures reach"
        return f"{percent(record['share_of_today'])} ({rules}{more})"

    return " to ".join(map(words, _ends(records)))


def _sentences(comparison: Comparison) -> Iterator[str]:
    rows, label = comparison.own, comparison.scheme_label
    if shares := shares_in_words(rows.to_dict("records"), "rules"):
        yield f"Of {comparison.chain_title}'s capacity today, {label} keeps {shares}."
    for row in _ends(rows.to_dict("records")):
        if row["is_fallback"]:
            yield f"Of {row['rules']}: {row['fallback']}."
    if behind := list(rows["rules"][rows["is_behind"]]):
        yield f"Under {joined(behind)}, one prover falls behind the chain."
    if uncovered := list(rows["rules"][~rows["covered"]]):
        yield f"On {comparison.chain_title}, {label} is {NOT_COVERED} by {joined(uncovered)}."


def _row(record: dict[Any, Any]) -> Row:
    kept = ranged_cell(record, "share_of_today", 100)
    cells = {
        "Rules": Cell(record["rules"]).marked(record["row_mark"]),
        KEPT: kept if record["covered"] else Cell(NOT_COVERED),
        KEPT_RANGE: Cell(kept.interval),
        OF_CLASSICAL: share_of_classical_cell(record),
    }
    cells |= {heading: cell_of(record[heading]) for heading in HEADINGS[1:]}
    cells[FEE_BEFORE] = cell_of(record.get("cost_per_tx_before_vs_today"))
    cells |= {"Source": cell_of(record["source"]), "As of": cell_of(record.get("read_on"))}
    return Row(cells, record["chain"], variant=record["variant"])


def _overview(comparisons: list[Comparison]) -> Sheet:
    """Of several schemes on one chain: a row for each, and a column for each proposal."""
    rows = []
    for comparison in comparisons:
        records, cells = (
            comparison.own.to_dict("records"),
            {"Variant": Cell(comparison.scheme_label)},
        )
        for record in records:
            kept = ranged_cell(record, "share_of_today", 100).marked(record["row_mark"])
            cells[record["rules"]] = kept if record["covered"] else Cell("–")
        rows.append(Row(cells, records[0]["chain"], variant=records[0]["variant"]))
    definition = "The share of today's capacity, in percent, that is kept under those rules."
    return Sheet(
        f"proposals-{slug(rows[0].chain)}",
        f"{comparisons[0].chain_title}: capacity kept under each proposal (%)",
        rows,
        "A dash means that the proposal does not cover the scheme.",
        own_columns=[Column(name, name, definition, "more") for name in list(rows[0].cells)[1:]],
    )


def sheets(results: Results) -> Iterator[Sheet]:
    for _, of_chain in itertools.groupby(_comparisons(results), lambda each: each.chain_title):
        if len(comparisons := list(of_chain)) > 1:
            yield _overview(comparisons)
        for comparison in comparisons:
            yield Sheet(
                comparison.name,
                comparison.title,
                list(map(_row, comparison.rows.to_dict("records"))),
                is_main=len(comparisons) == 1,
                brief=BRIEF,
                table="proposals",
            )


def charts(results: Results) -> Iterator[Chart]:
    for comparison in _comparisons(results):
        rows = comparison.rows[comparison.rows["covered"]]
        data = as_panels(rows.assign(label=rows["rules"]), {name: name for name in HEADINGS})
        ends = {e: 100 * data[f"range_{e}"].where(data["panel"] == KEPT) for e in ("low", "high")}
        name, chain = f"{SIMULATOR_GRAPHS}/{comparison.name}", rows["chain"].iloc[0]
        yield bar_chart(name, comparison.title, data.assign(**ends), chain)
