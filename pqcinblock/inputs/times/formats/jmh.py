"""JMH's JSON and CSV."""

import json
import math
from collections.abc import Iterator
from typing import NamedTuple

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms

TOOL, EVIDENCE = "JMH", Evidence.COLUMNS
MEAN_MODES, SINGLE_SHOT = ("avgt", "thrpt", "sample"), "ss"


class Result(NamedTuple):
    benchmark: str
    mode: str
    threads: float
    score: float
    unit: str
    parameters: list[str]


def _is_header(columns: list[str]) -> bool:
    return set(columns) >= {"benchmark", "mode", "threads", "score", "unit"}


def recognises(file: InputFile) -> bool:
    return file.holds('"primaryMetric"') or file.has_table(_is_header)


def read(file: InputFile) -> list[Benchmark]:
    """Of several modes, the first counts. A name with a colon is a profiler's or a percentile."""
    is_json = file.holds('"primaryMetric"')
    found: dict[str, Benchmark] = {}
    for result in _from_json(file.text) if is_json else _from_table(file.table(_is_header)):
        if result.mode.casefold() not in (*MEAN_MODES, SINGLE_SHOT):
            raise ValueError(f"{result.mode!r} is no mode")
        if result.mode.casefold() in MEAN_MODES and ":" not in result.benchmark:
            benchmark = _benchmark(result)
            found.setdefault(benchmark.name, benchmark)
    return list(found.values())


def _benchmark(result: Result) -> Benchmark:
    parts = [".".join(result.benchmark.split(".")[-2:]), *filter(None, result.parameters)]
    if result.threads > 1:
        parts.append(f"{result.threads:g} threads")
    over, _, under = result.unit.partition("/")
    time_ms = in_ms(1 / result.score, under) if over == "ops" else in_ms(result.score, over)
    return Benchmark("/".join(parts), time_ms)


def _from_json(text: str) -> Iterator[Result]:
    for each in json.loads(text):
        score, unit = float(each["primaryMetric"]["score"]), each["primaryMetric"]["scoreUnit"]
        parameters = list(each.get("params", {}).values())
        yield Result(each["benchmark"], each["mode"], each["threads"], score, unit, parameters)


def _from_table(table: Table) -> Iterator[Result]:
    columns = [table.texts(name) for name in table.columns if name.startswith("param_")]
    modes, units = table.texts("mode"), table.texts("unit")
    threads, scores = (table.numbers(name, math.inf).tolist() for name in ("threads", "score"))
    for row, name in enumerate(table.texts("benchmark")):
        parameters = [column[row] for column in columns]
        yield Result(name, modes[row], threads[row], scores[row], units[row], parameters)
