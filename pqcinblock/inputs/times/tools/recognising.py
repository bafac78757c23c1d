"""Tells from a file's content which tool wrote it."""

import csv
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pqcinblock.core.errors import InputError, shorten
from pqcinblock.inputs.table import IsHeader, NoHeaderError, Table, parse_table, table_of_rows
from pqcinblock.inputs.text import as_text
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.inputs.times.tools import harnesses, speed, text_tables
from pqcinblock.inputs.times.tools.found import Found, as_table

HEAD_CHARACTERS = 100_000
COLOURS = re.compile(rb"\x1b\0?\[\0?(?:[\d;]\0?)*m\0?")  # A terminal's, in UTF-8 or UTF-16.
# A tool, what only its output holds, and its reader.
TOOLS: tuple[tuple[str, str, Callable[[str], Iterable[Found]]], ...] = (
    ("liboqs", r"^Operation +\| Iterations", speed.liboqs),
    ("openssl speed", r"^ +(sign|keygen) .* verify/s", speed.openssl),
    ("openssl speed -mr", r"^\+F(2|4|6|10):", speed.openssl_for_machines),
    ("go test", harnesses.GO_LINE.pattern, harnesses.go),
    ("JMH", r'"primaryMetric"', harnesses.jmh_json),
    ("Criterion", r" time: +\[|\.\.\. bench: ", harnesses.criterion),
    ("Criterion", r'"benchmark-complete"', harnesses.criterion_json),
    ("Google Benchmark", r"^Benchmark +Time +CPU +Iterations", harnesses.google_console),
    ("Google Benchmark", r"^name,iterations,real_time", harnesses.google_csv),
    ("Google Benchmark", r'"time_unit"', harnesses.google_json),
    ("pytest-benchmark", r'"machine_info"', harnesses.pytest_benchmark),
)
# The same for those that write a table, with the columns that only it has.
TABLE_TOOLS = (
    ("PQC-LEO", {"algorithm", "operation", "time_us_mean"}, speed.pqc_leo),
    ("JMH", {"benchmark", "mode", "threads", "score", "unit"}, harnesses.jmh_csv),
)
MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    ArithmeticError,
    AttributeError,
    RecursionError,
    csv.Error,
)
CONVERT_FIRST = {
    r"^Benchmark +(\(\w+\) +)*Mode ": "JMH's console output; run it with -rf json",
    r"^-+ benchmark.*\d+ tests": "pytest-benchmark's console output; run it with --benchmark-json",
    r'"point_estimate"': "one of Criterion's estimates, which has no name; save what it prints",
    r"^ +parametersets:": "the signature zoo's YAML; give a file of its bench/results folder",
}


def _read(
    tool: str, read: Callable[[Any], Iterable[Found]], content: Any, path: Path
) -> list[Found]:
    try:
        return list(read(content))
    except InputError:
        raise
    except MALFORMED as error:
        cause = f"{tool}'s output is cut short or changed ({shorten(error)})"
        raise InputError(f"{path}: {cause}") from error


def _table_tool(columns: list[str]) -> tuple[str, Callable[[Table], Iterable[Found]]] | None:
    return next(((tool, read) for tool, own, read in TABLE_TOOLS if own <= set(columns)), None)


def _from_tool(text: str, path: Path, reading: Reading) -> Table | None:
    head = text[:HEAD_CHARACTERS]
    for tool, sign, read in TOOLS:
        if re.search(sign, head, re.M):
            return as_table(_read(tool, read, text, path), tool, path, reading)
    for sign, remedy in CONVERT_FIRST.items():
        if re.search(sign, head, re.M):
            raise InputError(f"{path}: this is {remedy}")
    return None


def table_of_times(
    data: bytes, path: Path, reading: Reading, is_header: IsHeader, expected: str
) -> Table:
    text = as_text(COLOURS.sub(b"", data)) or ""
    if table := _from_tool(text, path, reading):
        return table
    head = text[:HEAD_CHARACTERS]
    if text_tables.MARKDOWN_RULE.search(head) and (rows := text_tables.markdown(text, is_header)):
        return table_of_rows(rows, path, is_header)
    if head.lstrip('"').startswith("Speed Evaluation") and (
        rows := text_tables.pqm4(text, is_header)
    ):
        return table_of_rows(rows, path, is_header)
    try:
        table = parse_table(
            data, path, lambda row: is_header(row) or bool(_table_tool(row)), expected
        )
    except NoHeaderError:
        if rows := text_tables.aligned(text, is_header):
            return table_of_rows(rows, path, is_header)
        raise
    if known := _table_tool(table.columns):
        return as_table(_read(*known, table, path), known[0], path, reading)
    return table
