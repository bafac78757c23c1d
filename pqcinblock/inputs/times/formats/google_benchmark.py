"""Google Benchmark's console output, CSV and JSON."""

import csv
import io
import json
import re
from typing import Any

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms, pooled

TOOL = "Google Benchmark"
CONSOLE_HEADER, CSV_HEADER = r"^Benchmark +Time +CPU +Iterations", "name,iterations,real_time"
CONSOLE_LINE = re.compile(r"^(\S+) +([\d.e+]+) ([pnuµμm]?s) +[\d.e+]+ \w?s +\d+", re.MULTILINE)
AGGREGATE = re.compile(r".+_(mean|median|stddev|cv)")


def recognises(file: InputFile) -> bool:
    return file.holds(f'{CONSOLE_HEADER}|^{CSV_HEADER}|"time_unit"')


def read(file: InputFile) -> list[Benchmark]:
    """A repeated benchmark's `_mean` stands for its repetitions, which may be left out."""
    runs = [(name, in_ms(time, unit)) for name, time, unit in _runs(file)]
    means = {name.removesuffix("_mean"): ms for name, ms in runs if name.endswith("_mean")}
    single = [(name, ms) for name, ms in runs if not (name in means or AGGREGATE.fullmatch(name))]
    return pooled([*means.items(), *single])


def _runs(file: InputFile) -> list[tuple[str, Any, str]]:
    if file.holds(CONSOLE_HEADER):
        return CONSOLE_LINE.findall(file.text)
    if file.holds(f"^{CSV_HEADER}"):
        records = csv.DictReader(io.StringIO(file.text[file.text.index(CSV_HEADER) :]))
    else:
        records = json.loads(file.text)["benchmarks"]
    return [
        (each["name"], each["real_time"], each["time_unit"])
        for each in records
        if each.get("time_unit") and "real_time" in each and not each.get("error_occurred")
    ]
