"""A table in Markdown."""

import re

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Row, Table, table_of_rows
from pqcinblock.inputs.times.text_tables import first_rows, lines_without_rules, plain
from pqcinblock.inputs.times.timings import is_header

EVIDENCE = Evidence.LAYOUT
HEADER_RULE = r"^[ \t]*\|?[ \t]*:?-+:?[ \t]*\|[ \t|:\-]*$"


def recognises(file: InputFile) -> bool:
    return file.holds(HEADER_RULE) and bool(_rows(file.text))


def read(file: InputFile) -> Table:
    return table_of_rows(_rows(file.text), file.path, is_header)


def _rows(text: str) -> list[Row]:
    rows = []
    for number, line in lines_without_rules(text):
        if not re.match(HEADER_RULE, line):
            cells = line.removeprefix("|").removesuffix("|").split("|")
            rows.append((number, list(map(plain, cells))))
    return first_rows(rows)
