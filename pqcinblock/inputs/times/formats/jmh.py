"""JMH's JSON and CSV."""

import json
import math
from collections.abc import Iterator
from typing import Any

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms
from pqcinblock.inputs.times.tidy import MEAN

TOOL, EVIDENCE = "JMH", Evidence.COLUMNS
MEAN_MODES, SINGLE_SHOT = ("avgt", "thrpt", "sample"), "ss"


def _is_header(columns: list[str]) -> bool:
    return set(columns) >= {"benchmark", "mode", "threads", "score", "unit"}


def recognises(file: InputFile) -> bool:
    return file.holds('"primaryMetric"') or bool(file.tables(_is_header))


def read(file: InputFile) -> Iterator[Benchmark]:
    """Of several modes, the first counts. A name with a colon is a profiler's or a percentile."""
    is_json, modes = file.holds('"primaryMetric"'), dict[str, str]()
    runs = [json.loads(file.text)] if is_json else map(_as_json, file.tables(_is_header))
    for number, result in ((n, each) for n, run in enumerate(runs, 1) for each in run):
        if (mode := result["mode"].casefold()) not in (*MEAN_MODES, SINGLE_SHOT):
            raise ValueError(f"{mode!r} is no mode")
        if mode in MEAN_MODES and ":" not in result["benchmark"]:
            benchmark = _benchmark(result)._replace(section=f"run {number}", kind=MEAN)
            if modes.setdefault(benchmark.name, mode) == mode:
                yield benchmark


def _benchmark(result: dict[str, Any]) -> Benchmark:
    parts = [".".join(result["benchmark"].split(".")[-2:]), *result.get("params", {}).values()]
    if result["threads"] > 1:
        parts.append(f"{result['threads']:g} threads")
    score = float(result["primaryMetric"]["score"])
    over, _, under = result["primaryMetric"]["scoreUnit"].partition("/")
    time_ms = in_ms(1 / score, under) if over == "ops" else in_ms(score, over)
    return Benchmark("/".join(filter(None, parts)), time_ms)


def _as_json(table: Table) -> Iterator[dict[str, Any]]:
    columns: dict[str, Any] = {key: table.texts(key) for key in set(table.columns) - {""}}
    columns |= {key: table.numbers(key, math.inf).tolist() for key in ("threads", "score")}
    for cells in zip(*columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        metric = {"score": row["score"], "scoreUnit": row["unit"]}
        parameters = {key: row[key] for key in table.columns if key.startswith("param_")}
        yield row | {"primaryMetric": metric, "params": parameters}
