"""Tables that are meant for people: Markdown, aligned text, and pqm4's sections."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from pqcinblock.inputs.table import IsHeader, Row, column_key
from pqcinblock.inputs.times.headings import MS_PER_UNIT, meaning

RULE = re.compile(r"[\s|:+=\-─━]*[=\-─━]{3}[\s|:+=\-─━]*")
MARKDOWN_RULE = re.compile(r"^[ \t]*\|?[ \t]*:?-+:?[ \t]*\|[ \t|:\-]*\r?$", re.M)
WITH_UNIT = re.compile(r"([\d.]+) *(ns|us|ms|s)")


def _plain(cell: str) -> str:
    """Without Markdown's links and emphasis, and pqm4's counts and extremes."""
    cell = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", cell).strip().strip("*`")
    if average := re.match(r"AVG: ([\d,]+)", cell):
        return average[1].replace(",", "")
    return re.sub(r" \(\d+ executions\)$", "", cell)


def _with_units_in_headings(rows: list[Row]) -> list[Row]:
    """A column of cells such as `50 µs` becomes one of milliseconds."""
    for column, heading in enumerate(rows[0][1]):
        body = [cells for _, cells in rows[1:] if len(cells) > column and cells[column]]
        found = [WITH_UNIT.fullmatch(re.sub("[µμ]", "u", cells[column])) for cells in body]
        known = meaning(column_key(heading))
        if known and not known.unit and found and all(found):
            rows[0][1][column] = f"{heading} (ms)"
            for cells, time in zip(body, filter(None, found), strict=True):
                cells[column] = f"{float(time[1]) * MS_PER_UNIT[time[2]]:.9e}"
    return rows


def _first_table(rows: Iterable[Row], is_header: IsHeader) -> list[Row]:
    """It ends at a row of fewer than two cells."""
    remaining = iter(rows)
    for line, cells in remaining:
        if is_header(list(map(column_key, cells))):
            body = takewhile(lambda row: sum(map(bool, row[1])) > 1, remaining)
            return _with_units_in_headings([(line, cells), *body])
    return []


def _lines(text: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(text.splitlines(), 1)
    return ((n, line.strip()) for n, line in numbered if not RULE.fullmatch(line))


def markdown(text: str, is_header: IsHeader) -> list[Row]:
    lines = ((n, line) for n, line in _lines(text) if not MARKDOWN_RULE.match(line))
    cut = ((n, line.removeprefix("|").removesuffix("|").split("|")) for n, line in lines)
    return _first_table(((n, list(map(_plain, cells))) for n, cells in cut), is_header)


def pqm4(text: str, is_header: IsHeader) -> list[Row]:
    """Its CSV has a section for speed, and then others for memory and size."""
    rows = enumerate(csv.reader(text.splitlines()), 1)
    return _first_table(((n, list(map(_plain, cells))) for n, cells in rows), is_header)


def aligned(text: str, is_header: IsHeader) -> list[Row]:
    """Cells are parted by two spaces or more. An empty one cannot be placed, so none may be."""
    for gap in (r"\s{2,}|\t", r"\s+"):
        lines = ((n, line) for n, line in _lines(text) if not line.startswith("#"))
        rows = _first_table(((n, re.split(gap, line)) for n, line in lines), is_header)
        if len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1:
            return rows
    return []
