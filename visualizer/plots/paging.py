"""Cuts a chart of many rows into parts that each fit a page."""

from dataclasses import replace

import pandas as pd

from pqcinblock.visualizer.charts.chart import Chart
from pqcinblock.visualizer.plots.rows import fits_page, panel_layout
from pqcinblock.visualizer.plots.theme import LEGEND_LINE_IN, Theme


def _fits_page(chart: Chart, data: pd.DataFrame, theme: Theme) -> bool:
    labels, panels, series = (
        list(data[name].unique()) if name in data else [""] for name in ("label", "panel", "series")
    )
    layout = panel_layout(labels, panels, 1 if chart.options.get("stacked") else len(series), theme)
    legend_in = LEGEND_LINE_IN * len(series) if len(series) > 1 else 0
    return fits_page(layout._replace(height_in=layout.height_in + legend_in), theme)


def paged(chart: Chart, theme: Theme) -> list[Chart]:
    """The first part keeps the chart's name."""
    data = chart.data
    if chart.plot not in ("bars", "distributions") or _fits_page(chart, data, theme):
        return [chart]
    places, labels = pd.factorize(data["label"])
    for count in range(2, max(len(labels), 2) + 1):
        parts = [rows for _, rows in data.groupby(places * count // len(labels))]
        if all(_fits_page(chart, rows, theme) for rows in parts):
            break
    pages = []
    for number, rows in enumerate(parts, 1):
        name = chart.name if number == 1 else f"{chart.name}-part-{number}"
        title = f"{chart.title} ({number} of {len(parts)})"
        pages.append(replace(chart, name=name, title=title, data=rows))
    return pages
