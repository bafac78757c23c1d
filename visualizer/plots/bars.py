"""Horizontal bars with error bars, in one or more panels. Names stay level and readable.

The data has the columns label, family, panel, series, value, low, high and mark.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.plots import theme as look
from pqcinblock.visualizer.plots.theme import Theme
from pqcinblock.visualizer.wording import short_number

LABEL_SHARE = 0.42
VALUE_ROOM_IN = 0.45
AXIS_IN = 0.45
MOST_PANELS_ACROSS = 3


def row_layout(labels: Sequence[str], theme: Theme, bars: int = 1) -> tuple[list[str], float]:
    """The wrapped labels, and the height that a panel of them needs."""
    wrapped = [theme.wrap(label, 0.5 if theme.is_narrow else LABEL_SHARE) for label in labels]
    row_in = 0.045 + max(0.11 * bars, look.LINE_IN * max(map(look.lines_of, wrapped)))
    return wrapped, AXIS_IN + row_in * max(len(labels), 2)


def label_rows(axes: Axes, wrapped: Sequence[str]) -> None:
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set_ylim(len(wrapped) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def draw_bars(
    data: pd.DataFrame,
    title: str,
    theme: Theme,
    stacked: bool = False,
    line: tuple[str, float] | None = None,
    linear: bool = False,
) -> Figure:
    """`line` is a labelled value to mark in every panel; by default it is today's."""
    labels, panels, series = (
        list(data[column].unique()) for column in ("label", "panel", "series")
    )
    wrapped, height_in = row_layout(labels, theme, 1 if stacked else len(series))
    across = 1 if theme.is_narrow else min(len(panels), MOST_PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    longest = max(len(text) for label in wrapped for text in label.split("\n"))
    panel_in = (theme.width_in - 0.2 - longest * look.CHARACTER_IN) / across - 0.1
    headings = [theme.wrap(panel, panel_in / theme.width_in) for panel in panels]
    figure = theme.figure(
        title, down * (height_in + look.LINE_IN * (max(map(look.lines_of, headings)) - 1))
    )
    grid = figure.subplots(down, across, squeeze=False).ravel()
    for spare in grid[len(panels) :]:
        spare.remove()
    for index, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        rows = data[data["panel"] == panel]
        _draw_panel(axes, rows, labels, series, stacked, line, panel_in, linear or stacked)
        label_rows(axes, wrapped)
        if index % across:
            axes.set_yticks([])
        axes.set_xlabel(headings[index])
    handles: list[object] = [
        Patch(facecolor="white", edgecolor=look.INK, hatch=_hatch(i), linewidth=0.5)
        for i in range(len(series) if len(series) > 1 else 0)
    ]
    names = series[: len(handles)]
    if line:
        handles.append(Line2D([], [], color=look.INK, linestyle="--", linewidth=0.8))
        names.append(line[0])
    if handles:
        theme.add_legend(figure, handles, names)
    return figure


def _hatch(index: int) -> str:
    return look.HATCHES[index % len(look.HATCHES)]


def _draw_panel(
    axes: Axes,
    rows: pd.DataFrame,
    labels: list[str],
    series: list[str],
    stacked: bool,
    line: tuple[str, float] | None,
    width_in: float,
    linear: bool,
) -> None:
    rows = rows[np.isfinite(rows["value"])]
    thickness = 0.8 if stacked else 0.8 / len(series)
    totals = np.zeros(len(labels))
    ends: dict[float, tuple[float, float]] = {}  # A bar's place -> its value and its reach.
    marks: dict[float, str] = {}
    for index, name in enumerate(series):
        bars = rows[rows["series"] == name]
        places = np.array([labels.index(label) for label in bars["label"]], dtype=int)
        heights = places + (0 if stacked else (index + 0.5) * thickness - 0.4)
        values, colours = bars["value"].to_numpy(), [look.colour_of(f) for f in bars["family"]]
        # Hatched bars are paler, so that the hatch shows on dark colours and in greyscale.
        fills = [(colour, 0.45 if index else 1.0) for colour in colours]
        style = {"color": fills, "edgecolor": look.INK, "linewidth": 0.4, "hatch": _hatch(index)}
        axes.barh(heights, values, thickness, totals[places] if stacked else 0, **style)  # type: ignore[arg-type]
        totals[places] += values
        marks |= dict(zip(heights.tolist(), bars["mark"], strict=True))
        low, high = (bars[end].fillna(bars["value"]).to_numpy() for end in ("low", "high"))
        if stacked:
            ends |= {place: (float(totals[place]),) * 2 for place in places.tolist()}
            continue
        if (high > low).any():
            errors = np.clip([values - low, high - values], 0, None)
            axes.errorbar(
                values,
                heights,
                xerr=errors,
                fmt="none",
                ecolor="black",
                elinewidth=0.7,
                capsize=1.5,
                capthick=0.7,
            )
        ends |= dict(zip(heights, zip(values, np.maximum(high, values), strict=True), strict=True))
    for height, (value, reach) in ends.items():
        axes.annotate(
            short_number(value) + marks[height],
            (reach, height) if value > 0 else (0, height),
            (2, 0),
            xycoords="data" if value > 0 else ("axes fraction", "data"),
            textcoords="offset points",
            va="center",
            fontsize=look.FONT_PT - 1,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.3, "alpha": 0.8},
        ).set_in_layout(False)
    today = rows[rows["label"] == TODAY]["value"]
    mark = today.iloc[0] if len(today) == 1 and not stacked else 0
    if line:
        mark = line[1]
    if mark:
        axes.axvline(mark, color=look.INK, linestyle="--", linewidth=0.8, zorder=0.8)
    _scale(
        axes,
        [value for value, _ in ends.values()],
        max([mark, *(r for _, r in ends.values())]),
        linear,
        width_in,
    )


def _scale(axes: Axes, values: list[float], reach: float, linear: bool, width_in: float) -> None:
    """Leaves room at the right for the longest bar's number."""
    stretch = 1 / (1 - min(0.6, VALUE_ROOM_IN / width_in))
    if look.spans_decades(values) and not linear:
        left = 10.0 ** math.floor(math.log10(min(v for v in values if v > 0) / 1.5))
        axes.set_xscale("log")
        axes.set_xlim(left, left * (reach / left) ** stretch)
    else:
        axes.set_xlim(0, (reach or 1) * stretch)
    look.set_ticks(axes.xaxis, max(2, int(width_in / 0.5)))
