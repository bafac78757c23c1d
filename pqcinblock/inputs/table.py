"""One reader for every table: CSV in any dialect, or a spreadsheet."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl

from pqcinblock.core.errors import InputError, shorten
from pqcinblock.core.limits import MAX_FILE_BYTES
from pqcinblock.core.records import Floats
from pqcinblock.core.spreadsheet import unguard
from pqcinblock.inputs.text import too_large

DELIMITERS = ",;\t|"
ZIP_MAGIC = b"PK\x03\x04"
HEADER_SEARCH_ROWS = 50
GROUPING = re.compile(r"(?<=\d)[ \xa0\u202f'’](?=\d{3}(?!\d))")  # noqa: RUF001
# 1,234 and 1.234 are a thousand and more in one locale, and little more than one in another.
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
PLAIN = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
MISSING = {"", "na", "n/a", "null", "none", "-"}
FOOTERS = ("total", "totals", "grand_total", "sum", "soma", "average", "mean", "média")

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]


def column_key(heading: str) -> str:
    """` Mean Verify (µs)` and `mean_verify_us` are one heading. A slash is `per`."""
    plain = heading.casefold().replace("μ", "u").replace("/", " per ").replace("%", " percent ")
    return "_".join(re.findall(r"[^\W_]+", plain))


@dataclass
class Table:
    path: Path
    columns: list[str]
    delimiter: str = ""
    header_line: int = 1
    has_title: bool = False
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {cause}")

    def header_error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.header_line}: {cause}")

    def refuse_summary(self, labels: list[str]) -> None:
        """A spreadsheet's last row would pass for one more record."""
        for label in dict.fromkeys(labels):
            if column_key(label) in FOOTERS:
                cause = f"{label!r} is a summary of the rows; remove it"
                raise self.error(labels.index(label), cause)

    def _cells(self, column: str) -> list[str]:
        if self.columns.count(column) > 1:
            raise self.header_error(f"two columns are named {column!r}; remove one")
        index = self.columns.index(column)
        return [row[index] for row in self.rows]

    def texts(self, column: str) -> list[str]:
        if column not in self.columns:
            return [""] * len(self.rows)
        return [unguard(cell.strip()) for cell in self._cells(column)]

    def numbers(self, column: str, maximum: float) -> Floats:
        """Values from 0 to `maximum`; NaN stands for an empty cell and nothing else."""
        cells = self._cells(column)
        values = np.array([self._number(row, column, cell) for row, cell in enumerate(cells)])
        if (is_outside := (values < 0) | (values > maximum)).any():
            row = int(is_outside.argmax())
            cause = "negative" if values[row] < 0 else f"above the limit of {maximum:g}"
            raise self.error(row, f"{column} is {cause}: {cells[row].strip()}")
        return values

    @cached_property
    def _decimal_mark(self) -> str | None:
        """What the file's unambiguous numbers use, or else what its delimiter implies."""
        marks = set()
        for row in islice(self.rows, 2000):
            for cell in map(str.strip, row):
                if PLAIN.fullmatch(cell) and not AMBIGUOUS.fullmatch(cell):
                    marks |= set(cell) & set(".,")
        if marks:
            return marks.pop() if len(marks) == 1 else None
        return "." if self.delimiter == "," else None

    def _number(self, row: int, column: str, cell: str) -> float:
        text = GROUPING.sub("", unguard(cell.strip())).replace("\u2212", "-")
        if text.casefold() in MISSING:
            return np.nan
        grouped = GROUPED.fullmatch(text)
        if grouped and AMBIGUOUS.fullmatch(text):
            if self._decimal_mark is None:
                plain = re.sub("[.,]", "", text)
                raise self.error(row, f"{column} {text} is ambiguous; write {plain} or {text}0")
            grouped = grouped if grouped[1] != self._decimal_mark else None
        if grouped:
            text = text.replace(grouped[1], "")
        if not PLAIN.fullmatch(text):
            raise self.error(row, f"{column} is not a finite number: {shorten(cell.strip())}")
        return float(text.replace(",", "."))


def delimited_table(text: str, path: Path, is_header: IsHeader) -> Table | None:
    for delimiter in DELIMITERS:
        if table := _find_table(_csv_rows(text, delimiter, path), path, is_header, delimiter):
            return table
    return None


def workbook_table(data: bytes, path: Path, is_header: IsHeader) -> Table | None:
    found = (_find_table(iter(sheet), path, is_header, ",") for sheet in _sheets(data, path))
    tables = [table for table in found if table]
    if len(tables) > 1:
        raise InputError(f"{path}: {len(tables)} sheets hold such a table; keep one in the file")
    return tables[0] if tables else None


def table_of_rows(rows: list[Row], path: Path, is_header: IsHeader) -> Table:
    """The first row is the header."""
    line, headings = rows[0]
    table = Table(path, list(map(column_key, headings)), header_line=line)
    _fill(table, iter(rows[1:]), is_header)
    return table


def _find_table(
    rows: Iterator[Row], path: Path, is_header: IsHeader, delimiter: str
) -> Table | None:
    """The rows under the first that `is_header` accepts."""
    has_title = False
    for line, cells in islice(rows, HEADER_SEARCH_ROWS):
        columns = list(map(column_key, cells))
        if is_header(columns):
            table = Table(path, columns, delimiter, line, has_title)
            _fill(table, rows, is_header)
            return table
        if any(columns) and columns[0] != "sep":  # Excel's `sep=;` is no title.
            has_title = True
    return None


def _fill(table: Table, rows: Iterator[Row], is_header: IsHeader) -> None:
    """Where files were joined, the header comes again, perhaps in another order."""
    width = len(table.columns)
    order = list(range(width))
    first_named = next(index for index, name in enumerate(table.columns) if name)
    for line, cells in rows:
        if not "".join(cells).strip():
            continue
        padded = cells + [""] * (width - len(cells))
        starts_like_header = column_key(padded[first_named]) in table.columns
        if starts_like_header and is_header(columns := list(map(column_key, cells))):
            order = _order_of_repeated_header(table, line, columns)
        elif "".join(cells[width:]).strip():
            cause = f"{len(cells)} cells under {width} headings; is a delimiter not quoted?"
            raise InputError(f"{table.path}, line {line}: {cause}")
        else:
            table.rows.append([padded[index] for index in order])
            table.lines.append(line)
    if not table.rows:
        raise table.header_error("no rows follow the header")


def _order_of_repeated_header(table: Table, line: int, columns: list[str]) -> list[int]:
    if columns == table.columns:
        return list(range(len(columns)))
    if sorted(columns) != sorted(table.columns):
        cause = "a second header has other columns than the first; give the files separately"
        raise InputError(f"{table.path}, line {line}: {cause}")
    return [columns.index(name) for name in table.columns]


def _csv_rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)  # Calldata outgrows the default.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error


def _sheets(data: bytes, path: Path) -> list[list[Row]]:
    try:
        if sum(item.file_size for item in ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise too_large(path, MAX_FILE_BYTES)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
            return [
                [
                    (line, ["" if cell is None else str(cell) for cell in cells])
                    for line, cells in enumerate(sheet.iter_rows(values_only=True), 1)
                ]
                for sheet in book.worksheets
            ]
    except InputError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise InputError(f"{path}: not a readable .xlsx workbook ({shorten(error)})") from error
