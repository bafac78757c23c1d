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
BAR_IN = 0.1


def row_layout(labels: Sequence[str], theme: Theme, bars: int = 1) -> tuple[list[str], float]:
    """The wrapped labels, and the height that a panel of them needs."""
    wrapped = [theme.wrap(label, 0.5 if theme.is_narrow else LABEL_SHARE) for label in labels]
    row_in = 0.045 + max(BAR_IN * bars, look.LINE_IN * max(map(look.lines_of, wrapped)))
    return wrapped, AXIS_IN + row_in * max(len(labels), 2)


def label_rows(axes: Axes, wrapped: Sequence[str]) -> None:
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set_ylim(len(wrapped) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def panels_across(panels: int, theme: Theme) -> int:
    return 1 if theme.is_narrow else min(panels, MOST_PANELS_ACROSS)


def draw_bars(
    data: pd.DataFrame,
    title: str,
    theme: Theme,
    stacked: bool = False,
    line: tuple[str, float] | None = None,
    scale: str = "",
    keeps_bars: bool = False,
) -> Figure:
    """`line` is a labelled value to mark in every panel; by default it is today's.

    A bar's length misleads on a log axis, so dots stand there, unless the chart `keeps_bars`.
    """
    labels, panels, series = (
        list(data[column].unique()) for column in ("label", "panel", "series")
    )
    wrapped, height_in = row_layout(labels, theme, 1 if stacked else len(series))
    across = panels_across(len(panels), theme)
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
    has_dots = False
    for index, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        rows = data[data["panel"] == panel]
        is_log = not stacked and look.is_logarithmic(list(rows["value"].dropna()), scale)
        has_dots |= is_log and not keeps_bars
        _draw_panel(
            axes, rows, labels, series, stacked, line, panel_in, is_log, is_log and not keeps_bars
        )
        label_rows(axes, wrapped)
        if index % across:
            axes.set_yticks([])
        axes.set_xlabel(headings[index])
    handles: list[object] = [
        Patch(facecolor="white", edgecolor=look.INK, hatch=_hatch(i), linewidth=0.5)
        for i in range(len(series) if len(series) > 1 else 0)
    ]
    if has_dots:
        handles = [(patch, _dot(index)) for index, patch in enumerate(handles)]
    names = series[: len(handles)]
    if line:
        handles.append(Line2D([], [], color=look.INK, linestyle="--", linewidth=0.8))
        names.append(line[0])
    if handles:
        theme.add_legend(figure, handles, names)
    return figure


def _marker(index: int) -> str:
    return look.MARKERS[index % len(look.MARKERS)]


def _dot(index: int) -> Line2D:
    return Line2D([], [], color=look.INK, marker=_marker(index), markersize=3.5, linestyle="")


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
    is_log: bool,
    as_dots: bool,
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
        if as_dots:
            dots = {
                "marker": _marker(index),
                "edgecolors": look.INK,
                "linewidths": 0.4,
                "zorder": 3,
            }
            axes.scatter(values, heights, 14, colours or None, **dots)  # type: ignore[arg-type]
        else:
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
                heights + 0.45 * thickness,  # Below the value's label.
                xerr=errors,
                fmt="none",
                ecolor="black",
                elinewidth=0.7,
                capsize=1.5,
                capthick=0.7,
            )
        ends |= dict(zip(heights, zip(values, np.maximum(high, values), strict=True), strict=True))
    for height, (value, _) in ends.items():
        axes.annotate(
            short_number(value) + marks[height],
            (max(value, 0), height),
            (4 if as_dots else 2, 0),
            xycoords="data" if value > 0 else ("axes fraction", "data"),
            textcoords="offset points",
            va="center",
            fontsize=look.FONT_PT - 1,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0, "alpha": 0.8},
            zorder=1.9,  # Over today's line, and under the interval.
        )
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
        is_log,
        width_in,
    )


def _scale(axes: Axes, values: list[float], reach: float, is_log: bool, width_in: float) -> None:
    """Leaves room at the right for the longest bar's number."""
    stretch = 1 / (1 - min(0.6, VALUE_ROOM_IN / width_in))
    if is_log and any(value > 0 for value in values):
        left = 10.0 ** math.floor(math.log10(min(v for v in values if v > 0) / 1.5))
        axes.set_xscale("log")
        axes.set_xlim(left, left * (reach / left) ** stretch)
    else:
        axes.set_xlim(0, (reach or 1) * stretch)
    look.set_ticks(axes.xaxis, max(2, int(width_in / 0.5)))
