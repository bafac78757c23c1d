"""Which charts a sweep, a break-even search, a replay or a migration gets."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import shaping, views
from pqcinblock.visualizer.chart import Chart
from pqcinblock.visualizer.heatmap import draw_heatmap
from pqcinblock.visualizer.shaping import bar_chart, curve_charts
from pqcinblock.visualizer.simulator_charts import FOLDER, scaled
from pqcinblock.visualizer.wording import METRICS, short_number, slug

SWEEP_METRICS = (
    "tx_per_s",
    "block_bytes",
    "verify_ms",
    "propagation_p90_s",
    "stale_rate",
    "late_rate",
    "storage_gb_per_year",
)
MOST_CURVES = 120


def what_if_charts(results: Results) -> Iterator[Chart]:
    for name, charts_of in (
        ("sweep", _sweep),
        ("break-even", _break_even),
        ("replay", _replay),
        ("adoption", _adoption),
    ):
        if name in results.tables:
            table = shaping.with_schemes(results.table(name), views.schemes(results))
            keys = views.sweep_keys(results.table(name)) if name == "sweep" else []
            for (chain, scenario), rows in table.groupby(["chain", "scenario"], sort=False):
                stem = f"{FOLDER}/{name}-{chain}-{slug(str(scenario))}"
                place = f"{str(chain).capitalize()}, {scenario} scenario"
                yield from charts_of(
                    stem, place, rows, [key for key in keys if rows[key].notna().any()]
                )


def _words(values: "pd.Series[float]") -> "pd.Series[str]":
    """Short, unless that would give two values one name."""
    short = values.map(lambda v: short_number(v) if type(v) in (int, float) else str(v))
    return short if short.nunique() == values.nunique() else values.astype(str)


def _point(rows: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    named = [f"{key} = " + _words(rows[key]) for key in keys]
    return [", ".join(parts) for parts in zip(*named, strict=True)]


def _sweep(stem: str, place: str, rows: pd.DataFrame, keys: Sequence[str]) -> Iterator[Chart]:
    chain, data = rows["chain"].iloc[0], scaled(rows, SWEEP_METRICS).reset_index(drop=True)
    numeric = [
        key for key in keys if pd.api.types.is_numeric_dtype(rows[key]) and rows[key].dtype != bool
    ]
    across = (numeric or keys)[0]
    others = [key for key in keys if key != across]
    lines = data.assign(label=data["label"] + ", " + _point(data, others)) if others else data
    title = f"{place}, against {across}"
    if numeric and lines["label"].nunique() <= MOST_CURVES:
        yield from curve_charts(stem, title, lines.assign(x=data[across]), across, chain)
    cells = data[data["metric"] == "tx_per_s"]
    cells = cells.assign(
        column=_words(cells[across]), row=_point(cells, others) if others else cells["label"]
    )
    painter = partial(draw_heatmap, x_label=across, unit=METRICS["tx_per_s"].heading)
    maps = (
        [(f"-{slug(str(v))}", f", {v}", g) for v, g in cells.groupby("label", sort=False)]
        if others
        else [("", "", cells)]
    )
    for suffix, words, group in maps:
        yield Chart(
            f"{stem}-map{suffix}", place + words, group[["row", "column", "value"]], painter, chain
        )


def _break_even(stem: str, place: str, rows: pd.DataFrame, _: Sequence[str]) -> Iterator[Chart]:
    for key, group in rows[rows["variant"] != TODAY].groupby("key", sort=False):
        shown = pd.concat([rows[rows["variant"] == TODAY].assign(factor=1.0), group])
        risk = "stale_rate" if "bitcoin" in set(rows["chain"]) else "late_rate"
        panels = {"factor": "Against its present value (×)"}
        for metric in (name for name in (risk, "storage_gb_per_year") if name in shown):
            shown[metric] *= METRICS[metric].scale
            panels[metric] = METRICS[metric].heading
        title = f"{place}: the {key} that regains today's capacity"
        yield bar_chart(
            f"{stem}-{slug(str(key))}",
            title,
            shaping.as_panels(shown, panels),
            rows["chain"].iloc[0],
        )


def _replay(stem: str, place: str, rows: pd.DataFrame, _: Sequence[str]) -> Iterator[Chart]:
    panels = {
        "share_of_block_limit": "Blocks' worth of room",
        "size_bytes": "Size (B)",
        "verify_ms": "Verification (ms)",
    }
    means = rows.groupby(["label", "family"], sort=False)[list(panels)].mean().reset_index()
    title = f"{place}: the mean of the re-signed blocks"
    yield bar_chart(stem, title, shaping.as_panels(means, panels), rows["chain"].iloc[0])


def _adoption(stem: str, place: str, rows: pd.DataFrame, _: Sequence[str]) -> Iterator[Chart]:
    data = rows.assign(
        x=100 * rows["adoption"],
        panel=METRICS["capacity_tx_per_s"].heading,
        value=rows["capacity_tx_per_s"],
    )
    yield from curve_charts(
        stem, f"{place}: capacity as adoption grows", data, "Adoption (%)", rows["chain"].iloc[0]
    )
