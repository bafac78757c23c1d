"""A table of times as CSV, as a workbook, or as aligned text."""

import re

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Row, Table, table_of_rows
from pqcinblock.inputs.times.text_tables import first_rows, lines_without_rules
from pqcinblock.inputs.times.timings import is_header

EVIDENCE = Evidence.DEFAULT


def recognises(file: InputFile) -> bool:
    return file.has_table(is_header) or bool(_aligned_rows(file.text))


def read(file: InputFile) -> Table:
    if file.has_table(is_header):
        return file.table(is_header)
    return table_of_rows(_aligned_rows(file.text), file.path, is_header)


def _aligned_rows(text: str) -> list[Row]:
    """Cells are parted by two spaces or more. An empty one cannot be placed, so none may be."""
    lines = [(n, line) for n, line in lines_without_rules(text) if not line.startswith("#")]
    for gap in (r"\s{2,}|\t", r"\s+"):
        rows = first_rows((number, re.split(gap, line)) for number, line in lines)
        if len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1:
            return rows
    return []
