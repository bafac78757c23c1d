"""From a chart to a figure, and from there to files."""

import contextlib
import io
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pqcinblock.visualizer.charts.chart import Chart
from pqcinblock.visualizer.plots import fonts
from pqcinblock.visualizer.plots.bars import draw_bars
from pqcinblock.visualizer.plots.curves import draw_curves
from pqcinblock.visualizer.plots.distributions import draw_distributions
from pqcinblock.visualizer.plots.heatmap import draw_heatmap
from pqcinblock.visualizer.plots.pareto import draw_pareto
from pqcinblock.visualizer.plots.theme import STYLE, Theme
from pqcinblock.visualizer.plots.tornado import draw_tornado

PLOTS: dict[str, Callable[..., Figure]] = {
    "bars": draw_bars,
    "curves": draw_curves,
    "distributions": draw_distributions,
    "heatmap": draw_heatmap,
    "pareto": draw_pareto,
    "tornado": draw_tornado,
}
# Without dates, the same results give the same files.
FORMATS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
# Matplotlib's settings are global: two threads would restore each other's, not the caller's.
_STYLE_LOCK = threading.RLock()


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with (
        _STYLE_LOCK,
        mpl.rc_context(STYLE | {"font.family": fonts.families()}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")
        yield


def draw(chart: Chart, size: str) -> Figure:
    with _styled():
        title = "\n".join([chart.title, *chart.footnotes])
        figure = PLOTS[chart.plot](chart.data, title, Theme(size), **chart.options)
        FigureCanvasAgg(figure)
        figure.draw_without_rendering()
        # Laid out once. With any engine, even "none", each format would be drawn twice.
        figure.set_layout_engine(None)
    return figure


def render(chart: Chart, size: str, suffixes: Iterable[str] = FORMATS) -> dict[str, bytes]:
    """The chart's files, by suffix."""
    figure, files = draw(chart, size), {}
    with _styled():
        for suffix in suffixes:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix, metadata=FORMATS[suffix])
            files[suffix] = buffer.getvalue()
    return files
