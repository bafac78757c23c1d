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
from pqcinblock.visualizer.marks import SIGNS
from pqcinblock.visualizer.ranking import Estimate
from pqcinblock.visualizer.terms.columns import Column, column_headed, column_named
from pqcinblock.visualizer.terms.keys import is_key, key_column
from pqcinblock.visualizer.wording import number, setting, setting_of, span

MOST_BRIEF_COLUMNS = 7
BACKGROUND = ("family", "level", "ci_low", "ci_high", "file", "fallback")
"""Columns of a CSV that a short table can do without."""


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What it sorts by, if it is a number."""
    ends: tuple[float, float] = (math.nan, math.nan)
    """Of its range or interval."""
    mark: str = ""
    """The signs that end `text`."""

    @property
    def interval(self) -> str:
        return span(*self.ends)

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
    is_brief: bool = True
    """Whether the terminal shows it without --details."""


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    rows: list[Row]
    caption: str = ""
    is_main: bool = True
    """Whether the terminal shows it without --details, and the report has it open."""
    brief: Sequence[str] = ()
    """The headings that both show at first, if not all."""
    brief_caption: str = ""
    """Says which rows the terminal leaves out."""
    footnotes: Sequence[str] = ()
    """One that begins with a sign explains that sign."""
    table: str = ""
    """The declared table that it shows, which then gets no plain sheet."""
    own_columns: Sequence[Column] = ()
    """Those that `terms/columns.csv` does not define, such as a chain's metrics."""
    keys: Sequence[str] = ()
    """The scenario keys that it shows."""
    scenario: str = ""
    """The stem of the scenario that it is about, if it is about one."""
    is_of_paper_model: bool = False
    """It comes after the chains as they are."""

    @property
    def small_print(self) -> str:
        return " ".join(filter(None, [self.caption, *self.footnotes]))

    @cached_property
    def headings(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        return [name for name in names if any(self.cell(row, name).text for row in self.rows)]

    @property
    def brief_headings(self) -> list[str]:
        return [heading for heading in self.headings if heading in self.brief] or self.headings

    def column(self, heading: str) -> Column:
        own = (column for column in self.own_columns if column.heading == heading)
        return next(own, None) or column_headed(self.table, heading)

    def only(self, headings: Sequence[str]) -> "Sheet":
        """These columns in this order, with only the footnotes whose signs are left."""
        rows = [replace(row, cells={h: self.cell(row, h) for h in headings}) for row in self.rows]
        absent = set(SIGNS) - {sign for row in rows for c in row.cells.values() for sign in c.mark}
        footnotes = [note for note in self.footnotes if note[0] not in absent]
        return replace(self, rows=rows, footnotes=footnotes, brief=())

    def whole(self) -> "Sheet":
        """With nothing kept back for --details."""
        rows = [replace(row, is_brief=True) for row in self.rows]
        return replace(self, rows=rows, is_main=True, brief=(), brief_caption="")

    def in_brief(self) -> "Sheet":
        rows = [row for row in self.rows if row.is_brief]
        caption = f"{self.caption} {self.brief_caption}".strip()
        return replace(self, rows=rows, caption=caption).only(self.brief_headings)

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
    return Cell(number(value), float(value), (low, high))


def setting_cell(value: Any) -> Cell:
    cell = cell_of(value)
    return replace(cell, text=setting(value)) if cell.text else cell


def key_cell(chain: ChainDeclaration, key: str, value: Any) -> Cell:
    cell = cell_of(value)
    return replace(cell, text=setting_of(chain, key, value)) if cell.text else cell


def _scaled(value: Any, column: Column) -> Any:
    return value if column.scale == 1 or pd.isna(value) else value * column.scale


def _column_of(table: str, name: str) -> Column:
    known = column_named(table, name)
    return key_column(name) if not known.definition and is_key(name) else known


def plain_sheet(name: str, title: str, table: pd.DataFrame, is_main: bool = True) -> Sheet:
    """A CSV as it is, under plain headings. Its variant comes first."""
    names = sorted(map(str, table.columns), key=lambda column: column != "variant")
    columns = [_column_of(name, column) for column in names]
    rows = [
        Row(
            {column.heading: cell_of(_scaled(record[column.name], column)) for column in columns},
            record.get("chain", ""),
            variant=record.get("variant", ""),
        )
        for record in table.to_dict("records")
    ]
    brief = [c.heading for c in columns if not _is_background(table, c.name)][:MOST_BRIEF_COLUMNS]
    # A sweep's keys are columns, and those of a break-even search are in the column `key`.
    keys = [*names, *table.get("key", [])]
    return Sheet(slug(name), title, rows, "", is_main, brief, own_columns=columns, keys=keys)


def _is_background(table: pd.DataFrame, name: str) -> bool:
    is_place = name in ("chain", "scenario", "provider", "block")
    return name in BACKGROUND or (is_place and table[name].nunique() == 1)


def record_row(record: Mapping[Any, Any], cells: Mapping[str, Cell]) -> Row:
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
