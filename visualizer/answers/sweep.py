"""What `sweep` found."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqcinblock.loaded import Results
from pqcinblock.plugin import TODAY
from pqcinblock.text import slug
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, curve_charts, metric_panels
from pqcinblock.visualizer.scenario_result import CAPACITY, ScenarioRows, by_scenario
from pqcinblock.visualizer.tables.sheet import Row, Sheet, cell_of, metric_cell
from pqcinblock.visualizer.wording import number, short_number

CHARTED = (
    *("tx_per_s", "block_bytes", "verify_ms", "propagation_p90_s"),
    *("stale_rate", "late_rate", "storage_gb_per_year"),
)
MOST_CURVES = 120


def _keys(part: ScenarioRows) -> list[str]:
    """The varied keys that apply to this scenario. In sweep.csv they follow the column `n`."""
    columns = list(part.results.table("sweep").columns)
    return [key for key in columns[columns.index("n") + 1 :] if part.rows[key].notna().any()]


def findings(results: Results) -> Iterator[str]:
    for part in by_scenario(results, "sweep"):
        rows = part.rows[(part.rows["metric"] == "tx_per_s") & (part.rows["variant"] != TODAY)]
        if not rows.empty:
            best = rows.sort_values("mean").to_dict("records")[-1]
            point = ", ".join(f"{key} = {best[key]}" for key in _keys(part))
            yield (
                f"On {part.place}, throughput runs from {number(rows['mean'].min())} to "
                f"{number(best['mean'])} tx/s; the highest is {best['label']} at {point}."
            )


def sheets(results: Results) -> Iterator[Sheet]:
    rows = []
    for part in by_scenario(results, "sweep"):
        identity = ["chain", "scenario", "variant", *_keys(part)]
        shown = [
            m for m in part.declaration.metrics if m.shown_in == "tables" or m.name == CAPACITY
        ]
        for _, group in part.rows.groupby(identity, sort=False):
            records = {record["metric"]: record for record in group.to_dict("records")}
            cells = {key: cell_of(group[key].iloc[0]) for key in identity}
            for metric in (metric for metric in shown if metric.name in records):
                ends = (records[metric.name][end] for end in ("mean", "ci_low", "ci_high"))
                cells[metric.heading] = metric_cell(metric, *ends)
            rows.append(Row(cells, part.chain))
    yield Sheet("sweep", "Sweep", rows, essential=11)


def _words(values: "pd.Series[float]") -> "pd.Series[str]":
    """Short, unless that would give two values one name."""
    short = values.map(lambda v: short_number(v) if type(v) in (int, float) else str(v))
    return short if short.nunique() == values.nunique() else values.astype(str)


def _point(rows: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    named = [f"{key} = " + _words(rows[key]) for key in keys]
    return [", ".join(parts) for parts in zip(*named, strict=True)]


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "sweep"):
        rows, keys, stem = part.rows, _keys(part), f"{SIMULATOR_GRAPHS}/sweep-{part.stem}"
        data = metric_panels(rows, part.declaration, CHARTED).reset_index(drop=True)
        numeric = [key for key in keys if rows[key].dtype.kind in "iuf"]
        across = (numeric or keys)[0]
        others = [key for key in keys if key != across]
        lines = data.assign(label=data["label"] + ", " + _point(data, others)) if others else data
        if numeric and lines["label"].nunique() <= MOST_CURVES:
            title = f"{part.title}, against {across}"
            yield from curve_charts(stem, title, lines.assign(x=data[across]), across, part.chain)
        cells = data[data["metric"] == "tx_per_s"]
        cells = cells.assign(
            column=_words(cells[across]), row=_point(cells, others) if others else cells["label"]
        )
        options = {"x_label": across, "unit": part.declaration.metric("tx_per_s").heading}
        maps = [("", "", cells)]
        if others:
            groups = cells.groupby("label", sort=False)
            maps = [(f"-{slug(str(label))}", f", {label}", group) for label, group in groups]
        for suffix, words, group in maps:
            grid = group[["row", "column", "value"]]
            name = f"{stem}-map{suffix}"
            yield Chart(name, part.title + words, grid, "heatmap", options, part.chain)
