"""For each input, bars from a metric's usual value to its values at the input's two ends.

The data has the columns label, panel, at_usual, at_low and at_high.
"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pqcinblock.visualizer.plots import theme as look
from pqcinblock.visualizer.plots.rows import label_rows, row_layout
from pqcinblock.visualizer.plots.theme import Theme

ENDS = {"at_low": ("Low end", "#88CCEE", ""), "at_high": ("High end", "#CC6677", "/////")}


def draw_tornado(data: pd.DataFrame, theme: Theme) -> Figure:
    panels = dict(list(data.groupby("panel", sort=False)))
    layouts = [row_layout(list(rows["label"]), theme) for rows in panels.values()]
    heights_in = [height_in for _, height_in in layouts]
    figure = theme.figure(sum(heights_in))
    ratios = [max(len(rows), 2) for rows in panels.values()]
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=ratios).ravel()
    for axes, (panel, rows), (wrapped, _) in zip(grid, panels.items(), layouts, strict=True):
        usual, places = rows["at_usual"].iloc[0], np.arange(len(rows))
        for offset, (end, (_, colour, hatch)) in zip((-0.2, 0.2), ENDS.items(), strict=True):
            lengths = (rows[end] - usual).where(np.isfinite(rows[end]))
            axes.barh(places + offset, lengths, 0.4, usual, color=colour, hatch=hatch)
        axes.use_sticky_edges = False
        axes.axvline(usual, color=look.INK, linewidth=0.8)
        ends = rows[list(ENDS)].to_numpy().ravel()
        if look.spans_decades(list(ends)) and ends.min() > 0:
            axes.set_xscale("log")
        label_rows(axes, wrapped)
        axes.set_xlabel(str(panel))
        look.set_ticks(axes.xaxis, 3 if theme.is_narrow else 6)
    handles = [Patch(facecolor=colour, hatch=hatch) for _, colour, hatch in ENDS.values()]
    theme.add_legend(figure, handles, [words for words, _, _ in ENDS.values()])
    return figure
