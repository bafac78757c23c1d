"""`go test -bench`."""

import re

from pqcinblock.datasets import catalogue
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms, pooled

TOOL = "go test"
LINE = r"^(Benchmark\S*)\s+\d+\s+([\d.]+) ns/op"


def recognises(file: InputFile) -> bool:
    return file.holds(LINE)


def read(file: InputFile) -> list[Benchmark]:
    lines = re.findall(LINE, file.text, re.MULTILINE)
    if _end_in_core_count([name for name, _ in lines]):
        lines = [(name.rpartition("-")[0], ns) for name, ns in lines]
    return pooled((name, in_ms(ns, "ns")) for name, ns in lines)


def _end_in_core_count(names: list[str]) -> bool:
    """Go appends -GOMAXPROCS to every name, unless that is 1; a scheme's name can end alike."""
    suffix, *others = {name.rpartition("-")[2] for name in names}
    names_scheme = any(catalogue.find(name.rpartition("/")[2]) for name in names)
    return suffix.isdigit() and suffix != "1" and not others and not names_scheme
