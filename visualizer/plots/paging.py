"""Cuts a chart of many rows into parts that each fit a page."""

import math
from dataclasses import replace

import pandas as pd

from pqcinblock.visualizer.charts.chart import Chart
from pqcinblock.visualizer.plots.bars import panels_across, row_layout
from pqcinblock.visualizer.plots.theme import LINE_IN, PAGE_IN, Theme, lines_of

LEGEND_ROW_IN, MARGIN_IN = 0.15, 0.5


def _height_in(chart: Chart, data: pd.DataFrame, theme: Theme) -> float:
    panels, series = (data[name].nunique() if name in data else 1 for name in ("panel", "series"))
    bars = 1 if chart.options.get("stacked") else series
    _, panel_in = row_layout(list(data["label"].unique()), theme, bars)
    words_in = 0.15 * sum(
        lines_of(theme.wrap(text, 0.85)) for text in (chart.title, *chart.footnotes)
    )
    down = math.ceil(panels / panels_across(panels, theme))
    return down * (panel_in + LINE_IN) + words_in + LEGEND_ROW_IN * series + MARGIN_IN


def paged(chart: Chart, theme: Theme) -> list[Chart]:
    """The first part keeps the chart's name."""
    data = chart.data
    if chart.plot not in ("bars", "distributions") or _height_in(chart, data, theme) <= PAGE_IN:
        return [chart]
    places, labels = pd.factorize(data["label"])
    for count in range(2, max(len(labels), 2) + 1):
        parts = [rows for _, rows in data.groupby(places * count // len(labels))]
        if all(_height_in(chart, rows, theme) <= PAGE_IN for rows in parts):
            break
    pages = []
    for number, rows in enumerate(parts, 1):
        name = chart.name if number == 1 else f"{chart.name}-part-{number}"
        title = f"{chart.title} ({number} of {len(parts)})"
        pages.append(replace(chart, name=name, title=title, data=rows))
    return pages
