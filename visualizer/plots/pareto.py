"""Size against verification time, with the schemes that no other beats in both.

The data has the columns label, family, size_bytes, verify_ms and on_front.
"""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from pqcinblock.core.records import Floats
from pqcinblock.datasets import catalogue
from pqcinblock.visualizer.plots import theme as look
from pqcinblock.visualizer.plots.theme import Theme

DIRECTIONS = ((0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0), (1, 1), (-1, 1), (0, 1))
DISTANCES_PT = (6, 14, 26, 40)
MARKER_PX, MOST_NAMES = 4, 60
LEADER = {"arrowstyle": "-", "linewidth": 0.4}


def draw_pareto(data: pd.DataFrame, title: str, theme: Theme) -> Figure:
    figure = theme.figure(title, 2.8 if theme.is_narrow else 3.6)
    axes, handles, names = figure.subplots(), [], []
    groups = data.groupby(data["family"].map(catalogue.group_of), sort=False)
    for marker, (group, rows) in zip(itertools.cycle(look.MARKERS), groups):
        colour = look.colour_of(rows["family"].iloc[0])
        style: dict[str, Any] = {
            "marker": marker,
            "markersize": 5,
            "markeredgecolor": look.INK,
            "markeredgewidth": 0.4,
        }
        handles += axes.plot(
            rows["size_bytes"], rows["verify_ms"], color=colour, linestyle="", **style
        )
        names.append(str(group))
    front = data[data["on_front"]].sort_values("size_bytes")
    handles += axes.step(
        front["size_bytes"],
        front["verify_ms"],
        "--",
        where="post",
        color=look.INK,
        linewidth=0.8,
        zorder=1,
    )
    axes.set(
        xscale="log",
        yscale="log",
        xlabel="Public key and signature (B)",
        ylabel="Verification (ms)",
    )
    axes.set_xlim(data["size_bytes"].min() / 2.5, data["size_bytes"].max() * 2.5)
    axes.set_ylim(data["verify_ms"].min() / 2.5, data["verify_ms"].max() * 2)
    axes.grid()
    look.set_ticks(axes.xaxis, 4 if theme.is_narrow else 10)
    look.set_ticks(axes.yaxis, 8)
    theme.add_legend(figure, handles, [*names, "Pareto front (post-quantum)"])
    _name_points(figure, axes, data)
    return figure


def _name_points(figure: Figure, axes: Axes, data: pd.DataFrame) -> None:
    """Puts each name in the nearest free place, the front's first. The CSV names every point."""
    renderer = FigureCanvasAgg(figure).get_renderer()  # type: ignore[no-untyped-call]
    figure.draw_without_rendering()
    points = axes.transData.transform(data[["size_bytes", "verify_ms"]].to_numpy())
    taken = np.stack([points - MARKER_PX, points + MARKER_PX], axis=1)
    style: dict[str, Any] = {"textcoords": "offset points"}
    directions = np.tile(DIRECTIONS, (len(DISTANCES_PT), 1))
    distances_pt = np.repeat(DISTANCES_PT, len(DIRECTIONS))[:, None]
    by_rank = data.sort_values("on_front", ascending=False, kind="stable").head(MOST_NAMES)
    for row in by_rank.to_dict("records"):
        point = row["size_bytes"], row["verify_ms"]
        text = axes.annotate(
            row["label"], point, (0, 0), ha="center", va="center", size=look.FONT_PT - 1, **style
        )
        centred, px_per_pt = text.get_window_extent(renderer).padded(1), figure.dpi / 72
        text.set_in_layout(False)
        shifts_px = directions * (distances_pt * px_per_pt + np.array(centred.size) / 2 - 1)
        boxes = centred.get_points() + shifts_px[:, None]
        if not (is_free := _are_free(boxes, taken, axes.bbox)).any():
            text.remove()
            continue
        place = is_free.argmax()
        taken = np.concatenate([taken, boxes[[place]]])
        text.set_position(tuple(shifts_px[place] / px_per_pt))
        if distances_pt[place, 0] > DISTANCES_PT[0]:
            end = tuple(distances_pt[place] * directions[place])
            axes.annotate("", point, end, arrowprops=LEADER, **style).set_in_layout(False)


def _are_free(boxes: Floats, taken: Floats, frame: Bbox) -> NDArray[np.bool_]:
    """Which boxes lie in the frame and overlap none that is taken. A box is its two corners."""
    is_inside = ((frame.min < boxes) & (boxes < frame.max)).all(axis=(1, 2))
    overlaps = (boxes[:, None, 0] < taken[:, 1]) & (taken[:, 0] < boxes[:, None, 1])
    return np.asarray(is_inside & ~np.any(overlaps.all(axis=2), axis=1))
