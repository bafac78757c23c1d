"""What `proposals` found: for each chain and scheme, a table and a chart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pqcinblock.core.declarations import FULL_BLOCK
from pqcinblock.core.names import slug
from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, as_panels, bar_chart
from pqcinblock.visualizer.marks import FAILING
from pqcinblock.visualizer.scenario_result import by_scenario
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, ranged_cell
from pqcinblock.visualizer.tables.simulation import KEPT, KEPT_RANGE
from pqcinblock.visualizer.wording import joined, number

COLUMNS = {
    "share_of_today": (KEPT, 100),
    "cost_per_tx_vs_today": ("Fee at today's rate (× today)", 1),
    FULL_BLOCK: ("Full block (MB)", 1e-6),
    "relay_gb_per_month": ("Bandwidth (GB/month)", 1),
    "worst_verify_ms": ("Slowest block (s)", 1e-3),
    "worst_size_bytes": ("Largest block (MB)", 1e-6),
}
HEADINGS = [heading for heading, _ in COLUMNS.values()]
MOST_FINDINGS = 6


@dataclass(frozen=True)
class Comparison:
    chain_title: str
    scheme_label: str
    rows: pd.DataFrame
    """Today's, then one for each scenario, with a column for each of `HEADINGS`."""

    @property
    def name(self) -> str:
        last = self.rows.iloc[-1]
        return f"proposals-{slug(last['chain'])}-{slug(last['variant'])}"

    @property
    def title(self) -> str:
        return f"{self.scheme_label} on {self.chain_title}, under each proposal"


def _comparisons(results: Results) -> Iterator[Comparison]:
    parts = list(by_scenario(results, "proposals"))
    for title in dict.fromkeys(part.declaration.title for part in parts):
        rows = pd.concat(part.rows for part in parts if part.declaration.title == title)
        is_today, is_behind = rows["variant"] == TODAY, rows["proving_load"].astype(float) > 1
        rows = rows.assign(
            **{name: rows[column].astype(float) * k for column, (name, k) in COLUMNS.items()},
            rules=rows["scenario"].mask(is_today, TODAY),
            is_behind=is_behind,
            row_mark=rows["row_mark"] + np.where(is_behind, FAILING, ""),
        )
        for label, own in rows[~is_today].groupby("label", sort=False):
            yield Comparison(title, str(label), pd.concat([rows[is_today], own]))


def findings(results: Results) -> Iterator[Finding]:
    for comparison in list(_comparisons(results))[:MOST_FINDINGS]:
        yield Finding(list(_sentences(comparison)))


def _sentences(comparison: Comparison) -> Iterator[str]:
    rows = comparison.rows[comparison.rows["variant"] != TODAY]
    ranked = rows.dropna(subset=KEPT).sort_values(KEPT, kind="stable").to_dict("records")
    ends = {row["rules"]: row for row in ranked[:1] + ranked[-1:]}
    if ends:
        shares = " to ".join(f"{number(row[KEPT])} % ({rules})" for rules, row in ends.items())
        subject = f"On {comparison.chain_title}, {comparison.scheme_label}"
        yield f"{subject} keeps {shares} of today's capacity."
    for rules, row in ends.items():
        if row["is_fallback"]:
            yield f"Of {rules}: {row['fallback']}."
    if behind := list(rows["rules"][rows["is_behind"]]):
        yield f"Under {joined(behind)}, one prover falls behind the chain."


def sheets(results: Results) -> Iterator[Sheet]:
    for comparison in _comparisons(results):
        rows = []
        for record in comparison.rows.to_dict("records"):
            cells = {
                "Rules": Cell(record["rules"]).marked(record["row_mark"]),
                KEPT: Cell(""),
                KEPT_RANGE: Cell(ranged_cell(record, "share_of_today", 100).interval),
            }
            cells |= {heading: cell_of(record[heading]) for heading in HEADINGS}
            cells["Source"] = cell_of(record["source"])
            rows.append(Row(cells, record["chain"], variant=record["variant"]))
        name, essential = comparison.name, len(HEADINGS) + 2
        yield Sheet(name, comparison.title, rows, essential=essential, table="proposals")


def charts(results: Results) -> Iterator[Chart]:
    for comparison in _comparisons(results):
        rows = comparison.rows.assign(label=comparison.rows["rules"])
        data = as_panels(rows, {heading: heading for heading in HEADINGS})
        ends = {e: 100 * data[f"range_{e}"].where(data["panel"] == KEPT) for e in ("low", "high")}
        name, chain = f"{SIMULATOR_GRAPHS}/{comparison.name}", rows["chain"].iloc[0]
        yield bar_chart(name, comparison.title, data.assign(**ends), chain)
