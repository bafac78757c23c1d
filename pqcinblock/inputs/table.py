"""One reader for every table: CSV in any dialect, or a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from pqcinblock.core.errors import InputError, shorten
from pqcinblock.core.limits import MAX_FILE_BYTES
from pqcinblock.core.records import Floats
from pqcinblock.core.spreadsheet import unguard
from pqcinblock.inputs.text import decode, read_bytes, too_large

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


class NoHeaderError(InputError):
    pass


def column_key(heading: str) -> str:
    """` Mean Verify (µs)` and `mean_verify_us` are one heading. A slash is `per`."""
    plain = heading.casefold().replace("μ", "u").replace("/", " per ").replace("%", " percent ")
    return "_".join(re.findall(r"[^\W_]+", plain))


@dataclass
class Table:
    path: Path
    columns: list[str]
    delimiter: str
    header_line: int
    titles: int
    rows: list[tuple[str, ...]] = field(default_factory=list)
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
        cells = self._cells(column)
        cleaned = {cell: unguard(cell.strip()) for cell in set(cells)}
        return [cleaned[cell] for cell in cells]

    def numbers(self, column: str, maximum: float) -> Floats:
        """Values from 0 to `maximum`; NaN stands for an empty cell and nothing else."""
        cells = self._cells(column)
        values = self._plain_numbers(cells)
        if values is None:
            values = np.array([self._number(row, column, cell) for row, cell in enumerate(cells)])
        if (is_outside := (values < 0) | (values > maximum)).any():
            row = int(is_outside.argmax())
            cause = "negative" if values[row] < 0 else f"above the limit of {maximum:g}"
            raise self.error(row, f"{column} is {cause}: {cells[row].strip()}")
        return values

    def _plain_numbers(self, cells: list[str]) -> Floats | None:
        """The quick way, for a column in which no cell needs a closer look."""
        joined = "\n".join(cells)
        if re.search(r"[^\d.,eE+\-\n ]", joined):
            return None
        if "," in joined:
            if "." in joined or self._decimal_mark != ",":
                return None
            cells = [cell.replace(",", ".") for cell in cells]
        elif "." in joined and self._decimal_mark != ".":
            return None
        try:
            return np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            return None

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


def read_table(path: Path, is_header: IsHeader, expected: str) -> Table:
    return parse_table(read_bytes(path), path, is_header, expected)


def parse_table(data: bytes, path: Path, is_header: IsHeader, expected: str) -> Table:
    """The rows under the first row that `is_header` accepts. `expected` describes that row."""
    sources: Iterable[tuple[str, Iterator[Row]]]
    if data.startswith(ZIP_MAGIC):
        sources = [(",", iter(sheet)) for sheet in _sheets(data, path)]
    else:
        text = decode(data, path)
        sources = ((delimiter, _csv_rows(text, delimiter, path)) for delimiter in DELIMITERS)
    tables = []
    for delimiter, rows in sources:
        titles = 0
        for line, cells in islice(rows, HEADER_SEARCH_ROWS):
            if is_header(columns := [column_key(cell) for cell in cells]):
                tables.append(Table(path, columns, delimiter, line, titles))
                _fill(tables[-1], rows, is_header)
                break
            titles += any(columns) and columns[0] != "sep"
        if tables and not data.startswith(ZIP_MAGIC):
            break
    if len(tables) > 1:
        raise InputError(f"{path}: {len(tables)} sheets hold such a table; keep one in the file")
    if not tables:
        raise NoHeaderError(f"{path}, line 1: no header row with {expected}")
    return tables[0]


def table_of_rows(rows: list[Row], path: Path, is_header: IsHeader) -> Table:
    """The first row is the header. No delimiter hints at the decimal mark."""
    line, headings = rows[0]
    table = Table(path, list(map(column_key, headings)), "", line, 0)
    _fill(table, iter(rows[1:]), is_header)
    return table


def _fill(table: Table, rows: Iterator[Row], is_header: IsHeader) -> None:
    width, order = len(table.columns), None
    key_column = next(index for index, name in enumerate(table.columns) if name)
    headings: dict[str, bool] = {}
    for line, cells in rows:
        if not "".join(cells).strip():
            continue
        probe = cells[min(key_column, len(cells) - 1)]
        if probe not in headings:
            headings[probe] = column_key(probe) in table.columns
        if headings[probe] and is_header(columns := [column_key(cell) for cell in cells]):
            order = _repeated_header(table, line, columns)
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                cause = f"{len(cells)} cells under {width} headings; is a delimiter not quoted?"
                raise InputError(f"{table.path}, line {line}: {cause}")
            cells = [*cells, *[""] * width][:width]
        # Tuples of text are no work for the garbage collector; lists are.
        table.rows.append(tuple([cells[index] for index in order] if order else cells))
        table.lines.append(line)
    if not table.rows:
        raise table.header_error("no rows follow the header")


def _repeated_header(table: Table, line: int, columns: list[str]) -> list[int] | None:
    """How to reorder the rows of a file that was joined on."""
    if columns == table.columns:
        return None
    if sorted(columns) != sorted(table.columns):
        cause = "a second header has other columns than the first; give the files separately"
        raise InputError(f"{table.path}, line {line}: {cause}")
    return [columns.index(name) for name in table.columns]


def _csv_rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)  # Calldata outgrows the default.
    lines = (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error


def _sheets(data: bytes, path: Path) -> list[list[Row]]:
    import openpyxl

    try:
        unpacked_bytes = sum(
            item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist()
        )
        if unpacked_bytes > MAX_FILE_BYTES:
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
