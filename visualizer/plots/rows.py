"""Where the rows and the panels of a chart with named rows go."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from pqcinblock.visualizer.plots import theme as look
from pqcinblock.visualizer.plots.theme import Theme

LABEL_SHARE, NARROW_LABEL_SHARE = 0.42, 0.5
AXIS_IN, BAR_IN, LEGEND_IN = 0.45, 0.115, 0.3
NARROWEST_PANEL_IN = 0.85
MOST_PANELS_ACROSS = 3


class PanelLayout(NamedTuple):
    labels: list[str]
    headings: list[str]
    """Both are broken into lines."""
    across: int
    down: int
    panel_width_in: float
    height_in: float
    """Of all the panels together."""


def row_layout(labels: Sequence[str], theme: Theme, bars: int = 1) -> tuple[list[str], float]:
    """The wrapped labels, and the height that a panel of them needs."""
    share = NARROW_LABEL_SHARE if theme.is_narrow else LABEL_SHARE
    wrapped = [theme.wrap(label, share) for label in labels]
    row_in = 0.045 + max(BAR_IN * bars, look.LINE_IN * max(map(look.lines_of, wrapped)))
    return wrapped, AXIS_IN + row_in * max(len(labels), 2)


def label_rows(axes: Axes, wrapped: Sequence[str]) -> None:
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set_ylim(len(wrapped) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def fits_page(layout: PanelLayout, theme: Theme) -> bool:
    return layout.height_in + theme.words_in + LEGEND_IN <= (theme.own_height_in or look.PAGE_IN)


def panel_layout(
    labels: Sequence[str], panels: Sequence[str], bars: int, theme: Theme
) -> PanelLayout:
    """One column of a journal has one panel across, or two if only that fits the page."""
    wrapped, panel_height_in = row_layout(labels, theme, bars)
    labels_in = look.CHARACTER_IN * max(len(t) for label in wrapped for t in label.split("\n"))

    def layout(across: int) -> PanelLayout:
        width_in = (theme.width_in - 0.2 - labels_in) / across - 0.1
        headings = [theme.wrap(panel, 1.15 * width_in / theme.width_in) for panel in panels]
        more_lines, down = max(map(look.lines_of, headings)) - 1, math.ceil(len(panels) / across)
        height_in = down * (panel_height_in + look.LINE_IN * more_lines)
        return PanelLayout(wrapped, headings, across, down, width_in, height_in)

    if not theme.is_narrow:
        return layout(min(len(panels), MOST_PANELS_ACROSS))
    single, double = layout(1), layout(min(len(panels), 2))
    has_room = double.panel_width_in >= NARROWEST_PANEL_IN
    return double if has_room and not fits_page(single, theme) else single
