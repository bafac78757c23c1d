"""pytest-benchmark's JSON."""

import json
from collections.abc import Iterator

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms
from pqcinblock.inputs.times.tidy import MEAN

TOOL = "pytest-benchmark"


def recognises(file: InputFile) -> bool:
    return file.holds('"machine_info"')


def read(file: InputFile) -> Iterator[Benchmark]:
    for each in json.loads(file.text)["benchmarks"]:
        stats = each["stats"]
        # With more iterations in a round, the deviation is that of averages, not of one call.
        std_s = stats["stddev"] if stats.get("iterations", 1) == 1 else 0
        yield Benchmark(each["name"], in_ms(stats["mean"], "s"), in_ms(std_s, "s"), kind=MEAN)
