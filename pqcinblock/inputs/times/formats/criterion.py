"""Criterion's report, cargo-criterion's JSON, and plain `cargo bench`."""

import json
import re

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms, pooled

TOOL = "Criterion"
REPORT = r" time: +\[|\.\.\. bench: "
# Of the three figures in brackets, the middle one is the estimate.
CRITERION_LINE = re.compile(r"^(\S.*?)\s+time:\s+\[\S+ \S+ ([\d.]+) ([pnuµμm]?s) ", re.MULTILINE)
CARGO_LINE = re.compile(r"^test (.+?) +\.\.\. bench: +([\d,.]+) (ns)/iter", re.MULTILINE)


def recognises(file: InputFile) -> bool:
    return file.holds(f'{REPORT}|"benchmark-complete"')


def read(file: InputFile) -> list[Benchmark]:
    if file.holds(REPORT):
        lines = CRITERION_LINE.findall(file.text) + CARGO_LINE.findall(file.text)
        return pooled((name, in_ms(time.replace(",", ""), unit)) for name, time, unit in lines)
    messages = (json.loads(line) for line in file.text.splitlines() if line.strip())
    done = (message for message in messages if message["reason"] == "benchmark-complete")
    return pooled((m["id"], in_ms(m["typical"]["estimate"], m["typical"]["unit"])) for m in done)
