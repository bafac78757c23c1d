"""A sheet: a table whose cells are already text, whatever shows it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.declarations import EXTRAPOLATED_SHARE, Metric
from pqcinblock.text import slug
from pqcinblock.visualizer.wording import number


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What it sorts by, if it is a number."""
    interval: str = ""


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]
    chain: str = ""
    level: str = ""
    family: str = ""


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    rows: list[Row]
    caption: str = ""
    is_main: bool = True
    """Whether the terminal shows it."""
    essential: int | None = None
    """How many of its columns fit a terminal or a page, if not all."""

    @property
    def headings(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        return [name for name in names if any(self.cell(row, name).text for row in self.rows)]

    def is_numeric(self, heading: str) -> bool:
        return any(self.cell(row, heading).value is not None for row in self.rows)

    @staticmethod
    def cell(row: Row, heading: str) -> Cell:
        return row.cells.get(heading, Cell(""))


def cell_of(value: Any, low: float = math.nan, high: float = math.nan) -> Cell:
    if value is None or pd.isna(value):
        return Cell("")
    if isinstance(value, bool | np.bool_):
        return Cell("yes" if value else "no")
    if isinstance(value, str):
        return Cell(value)
    text = f"{value:,.0f}" if float(value).is_integer() else number(value)
    return Cell(text, float(value), f"{number(low)} to {number(high)}" if low < high else "")


def plain_sheet(name: str, title: str, table: pd.DataFrame, is_main: bool = True) -> Sheet:
    rows = [
        Row({str(key): cell_of(value) for key, value in record.items()}, record.get("chain", ""))
        for record in table.to_dict("records")
    ]
    return Sheet(slug(name), title, rows, is_main=is_main)


def metric_cell(
    metric: Metric, mean: float, low: float, high: float, extrapolated: float = 0
) -> Cell:
    """`extrapolated` is the share of blocks beyond the data behind the metric."""
    if math.isinf(mean):
        return Cell(metric.infinite_means, math.inf)
    cell = cell_of(mean * metric.scale, low * metric.scale, high * metric.scale)
    is_marked = cell.text and extrapolated > EXTRAPOLATED_SHARE
    return replace(cell, text=f"{cell.text}*") if is_marked else cell
