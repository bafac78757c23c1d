"""PQC-LEO's CSV, which has the columns of liboqs's `speed_sig`."""

import math
from collections.abc import Iterator

from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, operation_of

TOOL, EVIDENCE = "PQC-LEO", Evidence.COLUMNS


def _is_header(columns: list[str]) -> bool:
    return set(columns) >= {"algorithm", "operation", "time_us_mean"}


def recognises(file: InputFile) -> bool:
    return file.has_table(_is_header)


def read(file: InputFile) -> Iterator[Benchmark]:
    table = file.table(_is_header)
    # Two columns are named `pop. stdev`; the time's follows its mean.
    after_mean = table.columns.index("time_us_mean") + 1
    if table.columns[after_mean : after_mean + 1] == ["pop_stdev"]:
        table.columns[after_mean] = "time_us_stdev"
    means_us = table.numbers("time_us_mean", math.inf)
    deviations_us = 0 * means_us
    if "time_us_stdev" in table.columns:
        deviations_us = table.numbers("time_us_stdev", math.inf)
    names = zip(table.texts("algorithm"), table.texts("operation"), strict=True)
    for row, (scheme, operation) in enumerate(names):
        times_ms = means_us[row] / 1e3, deviations_us[row] / 1e3
        name, kind = f"{scheme} {operation}", operation_of(operation)
        yield Benchmark(name, *times_ms, scheme, kind, line=table.lines[row])
