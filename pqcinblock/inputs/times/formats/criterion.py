"""Criterion's report, cargo-criterion's JSON, and plain `cargo bench`."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms

TOOL = "Criterion"
REPORT = r" time: +\[|\.\.\. bench: "
# Of the three figures in brackets, the middle one is the estimate.
CRITERION_LINE = re.compile(r"^(\S.*?)\s+time:\s+\[\S+ \S+ ([\d.]+) ([pnuµμm]?s) ", re.MULTILINE)
CARGO_LINE = re.compile(r"^test (.+?) +\.\.\. bench: +([\d,.]+) (ns)/iter", re.MULTILINE)


def recognises(file: InputFile) -> bool:
    return file.holds(f'{REPORT}|"benchmark-complete"')


def read(file: InputFile) -> Iterator[Benchmark]:
    """One run gives a name once, so a repeat is another run's, perhaps on another machine."""
    runs = Counter[str]()
    for name, time_ms in _times(file):
        runs[name] += 1
        yield Benchmark(name, time_ms, section=f"run {runs[name]}")


def _times(file: InputFile) -> Iterator[tuple[str, float]]:
    if file.holds(REPORT):
        lines = CRITERION_LINE.findall(file.text) + CARGO_LINE.findall(file.text)
        return ((name, in_ms(time.replace(",", ""), unit)) for name, time, unit in lines)
    messages = (json.loads(line) for line in file.text.splitlines() if line.strip())
    done = (message for message in messages if message["reason"] == "benchmark-complete")
    return ((m["id"], in_ms(m["typical"]["estimate"], m["typical"]["unit"])) for m in done)
