"""Google Benchmark's console output, CSV and JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms

TOOL = "Google Benchmark"
CONSOLE_HEADER, CSV_HEADER = r"^Benchmark +Time +CPU +Iterations", "name,iterations,real_time"
CONSOLE_LINE = re.compile(r"^(\S.*?) +([\d.e+]+) ([pnuµμm]?s) +[\d.e+]+ \w?s +\d+", re.MULTILINE)
AGGREGATE = re.compile(r".+_(mean|median|stddev|cv|min|max)")


def recognises(file: InputFile) -> bool:
    return file.holds(f'{CONSOLE_HEADER}|^{CSV_HEADER}|"time_unit"')


def read(file: InputFile) -> Iterator[Benchmark]:
    """A repeated benchmark's `_mean` stands for its repetitions, which may be left out."""
    _, *printed = re.split(CONSOLE_HEADER, file.text, flags=re.MULTILINE)
    for number, runs in enumerate(list(map(CONSOLE_LINE.findall, printed)) or [_records(file)], 1):
        names = {name for name, _, _ in runs}
        for name, time, unit in runs:
            if name.endswith("_mean") or not (f"{name}_mean" in names or AGGREGATE.fullmatch(name)):
                benchmark = Benchmark(name.removesuffix("_mean"), in_ms(time, unit))
                yield benchmark._replace(section=f"run {number}")


def _records(file: InputFile) -> list[tuple[str, Any, str]]:
    if file.holds(f"^{CSV_HEADER}"):
        records = csv.DictReader(io.StringIO(file.text[file.text.index(CSV_HEADER) :]))
    else:
        records = json.loads(file.text)["benchmarks"]
    return [
        (each["name"], each["real_time"], each["time_unit"])
        for each in records
        if each.get("time_unit") and "real_time" in each and not each.get("error_occurred")
    ]
