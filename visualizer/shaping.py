"""Turns tables into the data that each kind of chart draws."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.bars import draw_bars
from pqcinblock.visualizer.chart import Chart
from pqcinblock.visualizer.curves import MOST_LINES, draw_curves
from pqcinblock.visualizer.views import UNRATED

BAR_COLUMNS = ["label", "family", "panel", "series", "value", "low", "high"]
CURVE_COLUMNS = ["label", "family", "panel", "x", "value", "low", "high"]
TIME_COLUMNS = {"mean_ms": "value", "ci_low_ms": "low", "ci_high_ms": "high"}
MEAN_COLUMNS = {"mean": "value", "ci_low": "low", "ci_high": "high"}


def _filled(data: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    defaults: dict[str, Any] = {"family": "", "series": "", "low": np.nan, "high": np.nan}
    data = data.assign(**{name: value for name, value in defaults.items() if name not in data})
    numbers = dict.fromkeys(("value", "low", "high"), float)
    return data[columns].fillna({"family": ""}).astype(numbers).reset_index(drop=True)


def bar_chart(
    name: str, title: str, data: pd.DataFrame, chain: str = "", level: str = "", **options: Any
) -> Chart:
    return Chart(
        name, title, _filled(data, BAR_COLUMNS), partial(draw_bars, **options), chain, level
    )


def curve_charts(
    name: str, title: str, data: pd.DataFrame, x_label: str, chain: str = ""
) -> Iterator[Chart]:
    """As many charts as it takes to keep the lines apart."""
    data = _filled(data, CURVE_COLUMNS).astype({"x": float})
    labels = list(data["label"].unique())
    for part, start in enumerate(range(0, len(labels), MOST_LINES), 1):
        rows = data[data["label"].isin(labels[start : start + MOST_LINES])]
        suffix = f"-{part}" if len(labels) > MOST_LINES else ""
        yield Chart(name + suffix, title, rows, partial(draw_curves, x_label=x_label), chain)


def as_panels(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """One panel for each of these columns that the table has values in."""
    present = [column for column in headings if column in table and table[column].notna().any()]
    return pd.concat(
        [table.assign(panel=headings[c], value=table[c]) for c in present] or [table.iloc[:0]]
    )


def with_schemes(table: pd.DataFrame, schemes: pd.DataFrame) -> pd.DataFrame:
    """Adds each variant's label, family and level group. `today` has no level."""
    known = schemes[["family", "level", "level_group", "origin"]]
    table = table.join(known, on="variant").fillna({"family": "", "level_group": ""})
    marks = np.where(table["origin"] == "unmeasured", " (unmeasured)", "")
    return table.assign(label=table["variant"] + marks)


def by_level(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each level, its words for a title, and its rows. Rows without a level are in every one."""
    for level in sorted(set(table["level_group"]) - {""}):
        rows = pd.concat([table[table["level_group"] == group] for group in ("", level)])
        is_guest = (rows["level"] == 2) & (level == "1") & (rows["label"] != TODAY)
        rows = rows.assign(label=rows["label"].mask(is_guest, rows["label"] + " (level 2)"))
        yield level, "no claimed level" if level == UNRATED else f"level {level}", rows
