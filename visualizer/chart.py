"""A chart: its numbers, and how to draw them when a file or a user needs the figure."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import matplotlib as mpl
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pqcinblock.visualizer.theme import STYLE, Theme

# Without dates, the same results give the same files.
FORMATS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    """Its path in the results folder, without a suffix."""
    title: str
    data: pd.DataFrame
    painter: Callable[[pd.DataFrame, str, Theme], Figure]
    chain: str = ""
    level: str = ""

    def draw(self, theme: Theme) -> Figure:
        with mpl.rc_context(STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure = self.painter(self.data, self.title, theme)
            FigureCanvasAgg(figure)
            figure.draw_without_rendering()
        figure.set_layout_engine("none")  # Laid out once, for all formats.
        return figure


def render(chart: Chart, theme: Theme) -> dict[str, bytes]:
    """The chart's files, by suffix."""
    figure, files = chart.draw(theme), {}
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        for suffix, metadata in FORMATS.items():
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix, metadata=metadata)
            files[suffix] = buffer.getvalue()
    return files
