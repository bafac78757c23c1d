"""The one look of every chart: journal widths, type, and colours that survive colour blindness."""

import math
import textwrap
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from pqcinblock.core.limits import FIGURE_WIDTHS_IN
from pqcinblock.datasets import catalogue
from pqcinblock.visualizer.wording import short_number

FONT_PT = 7
LINE_IN, NARROW_IN, PAGE_IN = 0.125, 5.0, 9.0
CHARACTER_IN = 0.066  # A generous average for DejaVu Sans at this size.
INK, GRID, NEUTRAL = "#222222", "#dddddd", "#bbbbbb"
STYLE: dict[Any, Any] = {
    "font.size": FONT_PT,
    "axes.titlesize": FONT_PT,
    "figure.titlesize": FONT_PT + 1,
    "text.parse_math": False,  # A name with dollar signs is no formula.
    "text.usetex": False,
    "pdf.fonttype": 42,  # TrueType: IEEE and ACM refuse Type 3.
    "svg.hashsalt": "pqcinblock",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "legend.frameon": False,
    "savefig.dpi": 200,
}
# Paul Tol's muted scheme, then some of his bright and light ones. A family has its group's colour.
GROUP_COLOURS = {
    "secp256k1": "#777777",
    "ecdsa": "#DDCC77",
    "ml-dsa": "#332288",
    "dilithium": "#88CCEE",
    "falcon": "#117733",
    "mayo": "#CC6677",
    "sphincs": "#999933",
    "slh-dsa": "#44AA99",
    "cross": "#AA4499",
    "uov": "#882255",
}
# KEMs share no chart of times with signatures, so their colours can repeat.
KEM_COLOURS = {"x25519": "#777777", "ml-kem": "#4477AA", "bike": "#EE8866"}
OTHER_COLOURS = ("#EE8866", "#4477AA", "#FFAABB", "#BBCC33", "#99DDFF", "#EEDD88")
SERIES_COLOURS = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#66CCEE", "#AA3377")
# Colour is never the only cue: bars have labels and hatches, points markers, lines dashes.
# No hatch is dotted: dots make an SVG fifty times as large.
HATCHES = ("", "/////", "xxxxx", "\\\\\\\\\\", "-----", "|||||", "++++", "//--")
MARKERS = "osD^vP*X<>ph"
DASHES = ("-", "--", "-.", ":")


def colour_of(family: str) -> str:
    if not family:
        return NEUTRAL
    if family in KEM_COLOURS:
        return KEM_COLOURS[family]
    group = catalogue.group_of(family)
    return (
        GROUP_COLOURS.get(group) or OTHER_COLOURS[zlib.crc32(group.encode()) % len(OTHER_COLOURS)]
    )


def colour_at(index: int) -> str:
    """For lines that are not schemes."""
    return SERIES_COLOURS[index % len(SERIES_COLOURS)]


@dataclass(frozen=True)
class Theme:
    size: str
    own_width_in: float | None = None

    @property
    def width_in(self) -> float:
        return self.own_width_in or FIGURE_WIDTHS_IN[self.size]

    @property
    def is_narrow(self) -> bool:
        return self.width_in < NARROW_IN

    def wrap(self, text: str, share: float) -> str:
        """Broken into lines that take at most this share of the width."""
        return textwrap.fill(text, max(8, int(share * self.width_in / CHARACTER_IN)))

    def figure(self, title: str, height_in: float) -> Figure:
        heading = "\n".join(self.wrap(line, 0.85) for line in title.split("\n"))
        figure = Figure(
            (self.width_in, height_in + 0.1 + 0.15 * lines_of(heading)), layout="constrained"
        )
        figure.suptitle(heading)
        return figure

    def add_legend(self, figure: Figure, handles: Sequence[Any], labels: Sequence[str]) -> None:
        """Below the axes; the figure grows to hold it."""
        wrapped = [self.wrap(label, 0.75) for label in labels]
        longest = max(len(line) for label in wrapped for line in label.split("\n"))
        columns = max(1, min(len(labels), int(self.width_in / (0.5 + longest * CHARACTER_IN))))
        rows = math.ceil(len(labels) / columns) * max(map(lines_of, wrapped))
        figure.set_figheight(figure.get_figheight() + 0.12 + 0.15 * rows)
        legend = figure.legend(
            handles, ["x"] * len(labels), loc="outside lower center", ncols=columns
        )
        for text, label in zip(legend.get_texts(), wrapped, strict=True):
            text.set_text(label)  # Given directly, a label that begins with _ would be left out.


def lines_of(text: str) -> int:
    return text.count("\n") + 1


def spans_decades(values: Sequence[float]) -> bool:
    positive = [value for value in values if 0 < value < math.inf]
    return bool(positive) and max(positive) > 15 * min(positive)


def is_logarithmic(values: Sequence[float], scale: str) -> bool:
    """An empty `scale` leaves it to the values."""
    return scale == "log" and max(values, default=0) > 0 if scale else spans_decades(values)


def _spaced(axis: Axis, values: Sequence[float], most: int) -> list[float]:
    places = axis.get_transform().transform([*values, *axis.get_view_interval()]).ravel()
    gap, ticks, last = abs(places[-1] - places[-2]) / (1.6 * most), [], -math.inf
    for value, place in zip(values, places, strict=False):
        if place - last >= gap:
            ticks.append(value)
            last = place
    return ticks


def set_ticks(axis: Axis, most: int, at: Sequence[float] = ()) -> None:
    """Few enough ticks that their labels cannot touch. Call it once the limits are set.

    `at` are the values that were tried, in rising order.
    """
    low, high = sorted(axis.get_view_interval())
    ticks = list(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high))
    if axis.get_scale() == "log":
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for factors in ((1, 2, 5), (1,)):
            ticks = [t for d in decades for f in factors if low <= (t := f * 10.0**d) <= high]
            if len(ticks) <= most:
                break
        ticks = ticks[:: math.ceil(len(ticks) / most) or 1]
    ticks = _spaced(axis, at, most) or ticks
    axis.set_major_locator(FixedLocator([tick for tick in ticks if low <= tick <= high]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: short_number(value)))
