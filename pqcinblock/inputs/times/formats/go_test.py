"""`go test -bench`."""

import re
from collections.abc import Iterator

from pqcinblock.datasets import catalogue
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms

TOOL = "go test"
LINE = r"^(Benchmark\S*)\s+\d+\s+([\d.]+) ns/op"


def recognises(file: InputFile) -> bool:
    return file.holds(LINE)


def read(file: InputFile) -> Iterator[Benchmark]:
    """`cpu:` and `pkg:` head the lines that they describe."""
    has_suffix = _end_in_core_count([name for name, _ in re.findall(LINE, file.text, re.MULTILINE)])
    heads = {"cpu": "", "pkg": ""}
    for number, line in enumerate(file.text.splitlines(), 1):
        if (key := line.partition(": ")[0]) in heads:
            heads[key] = line.partition(": ")[2].strip()
        elif found := re.match(LINE, line):
            name = found[1].rpartition("-")[0] if has_suffix else found[1]
            section = " ".join(heads.values()).strip()
            yield Benchmark(name, in_ms(found[2], "ns"), line=number, section=section)


def _end_in_core_count(names: list[str]) -> bool:
    """Go appends -GOMAXPROCS to every name, unless that is 1; a scheme's name can end alike."""
    suffix, *others = {name.rpartition("-")[2] for name in names}
    names_scheme = any(catalogue.find(name.rpartition("/")[2]) for name in names)
    return suffix.isdigit() and suffix != "1" and not others and not names_scheme
