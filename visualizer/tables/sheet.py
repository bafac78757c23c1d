"""A sheet: a table whose cells are already text, whatever shows it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core.declarations import RANGE_COLUMNS, ChainDeclaration, Metric
from pqcinblock.core.names import slug
from pqcinblock.visualizer.ranking import Estimate
from pqcinblock.visualizer.wording import number, setting, setting_of, span


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What it sorts by, if it is a number."""
    interval: str = ""
    mark: str = ""
    """The signs that end `text`."""

    def marked(self, mark: str) -> "Cell":
        return replace(self, text=self.text + mark, mark=mark) if self.text else self


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]
    chain: str = ""
    level: str = ""
    family: str = ""
    variant: str = ""
    """If it is given, the report looks up the level and the family."""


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
    footnotes: Sequence[str] = ()
    table: str = ""
    """The declared table that it shows, which then gets no plain sheet."""
    keys: Sequence[str] = ()
    """The scenario keys that it shows."""
    is_of_paper_model: bool = False
    """The report puts it after the chains as they are."""

    @property
    def small_print(self) -> str:
        return " ".join(filter(None, [self.caption, *self.footnotes]))

    @cached_property
    def headings(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        return [name for name in names if any(self.cell(row, name).text for row in self.rows)]

    def is_numeric(self, heading: str) -> bool:
        return any(self.cell(row, heading).value is not None for row in self.rows)

    @staticmethod
    def cell(row: Row, heading: str) -> Cell:
        return row.cells.get(heading) or Cell("")


def cell_of(value: Any, low: float = math.nan, high: float = math.nan) -> Cell:
    if value is None or pd.isna(value):
        return Cell("")
    if isinstance(value, bool | np.bool_):
        return Cell("yes" if value else "no")
    if isinstance(value, str):
        return Cell(value)
    if math.isinf(value):
        return Cell("infinite", math.inf)
    interval = span(low, high)
    return Cell(number(value), float(value), interval)


def setting_cell(value: Any) -> Cell:
    cell = cell_of(value)
    return replace(cell, text=setting(value)) if cell.text else cell


def key_cell(chain: ChainDeclaration, key: str, value: Any) -> Cell:
    cell = cell_of(value)
    return replace(cell, text=setting_of(chain, key, value)) if cell.text else cell


def plain_sheet(name: str, title: str, table: pd.DataFrame, is_main: bool = True) -> Sheet:
    rows = [
        Row(
            {str(key): cell_of(value) for key, value in record.items()},
            record.get("chain", ""),
            variant=record.get("variant", ""),
        )
        for record in table.to_dict("records")
    ]
    # A sweep's keys are columns, and those of a break-even search are in the column `key`.
    keys = [*table.columns, *table.get("key", [])]
    return Sheet(slug(name), title, rows, is_main=is_main, keys=keys)


def record_row(record: Mapping[str, Any], cells: Mapping[str, Cell]) -> Row:
    """For a row of a question's own table. Its variant comes first."""
    variant = Cell(record["label"]).marked(record["row_mark"])
    return Row({"Variant": variant, **cells}, record["chain"], variant=record["variant"])


def ranged_cell(record: Mapping[Any, Any], column: str, scale: float = 1, prefix: str = "") -> Cell:
    """A column's number, with the range that the row gives for it."""
    names = (column, *(prefix + end for end in RANGE_COLUMNS))
    return cell_of(*(scale * np.float64(record.get(name)) for name in names))


def metric_cell(metric: Metric, estimate: Estimate) -> Cell:
    if math.isinf(estimate.mean):
        return Cell(metric.infinite_means, math.inf)
    return cell_of(*(end * metric.scale for end in estimate))
