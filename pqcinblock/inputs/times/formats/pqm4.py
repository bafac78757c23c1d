"""pqm4's CSV, which has a section for speed, and then others for memory and size."""

import csv

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Row, Table, table_of_rows
from pqcinblock.inputs.times.text_tables import first_rows, plain
from pqcinblock.inputs.times.timings import is_header

EVIDENCE = Evidence.LAYOUT


def recognises(file: InputFile) -> bool:
    return file.holds(r'\A"*Speed Evaluation') and bool(_rows(file.text))


def read(file: InputFile) -> Table:
    return table_of_rows(_rows(file.text), file.path, is_header)


def _rows(text: str) -> list[Row]:
    rows = enumerate(csv.reader(text.splitlines()), 1)
    return first_rows((number, list(map(plain, cells))) for number, cells in rows)
