"""What the tables that are meant for people share: rules, emphasis, and units in the cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from pqcinblock.inputs.table import Row, column_key
from pqcinblock.inputs.times.headings import MS_PER_UNIT, meaning
from pqcinblock.inputs.times.timings import is_header

RULE = re.compile(r"[\s|:+=\-─━]*[=\-─━]{3}[\s|:+=\-─━]*")
WITH_UNIT = re.compile(r"([\d.]+) *(ns|us|ms|s)")


def plain(cell: str) -> str:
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


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """The first table's, from its header to a row of fewer than two cells."""
    remaining = iter(rows)
    for line, cells in remaining:
        if is_header(list(map(column_key, cells))):
            body = takewhile(lambda row: sum(map(bool, row[1])) > 1, remaining)
            return _with_units_in_headings([(line, cells), *body])
    return []


def lines_without_rules(text: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(text.splitlines(), 1)
    return ((number, line.strip()) for number, line in numbered if not RULE.fullmatch(line))
