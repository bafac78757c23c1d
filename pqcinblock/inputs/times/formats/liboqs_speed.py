"""liboqs's `speed_sig`: a row with a scheme's name, one for each operation, and then its sizes."""

import re
from collections.abc import Iterator

from pqcinblock.datasets.spellings import operation_of
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark
from pqcinblock.inputs.times.tidy import MEAN

TOOL = "liboqs"
SIZES = re.compile(r"public key bytes: (\d+),.*signature bytes: (\d+)")
ACTUAL_LENGTH = re.compile(r"Actual signature length returned \((\d+)\)")
"""It follows the sizes where a signature is shorter than the most that they give."""


def recognises(file: InputFile) -> bool:
    return file.holds(r"^Operation +\| Iterations")


def read(file: InputFile) -> Iterator[Benchmark]:
    scheme, rows = "", list[Benchmark]()
    for number, line in enumerate(file.text.splitlines(), 1):
        cells = [cell.strip() for cell in line.split("|")]
        if sizes := SIZES.search(line):
            rows = [row._replace(public_key=int(sizes[1]), signature=int(sizes[2])) for row in rows]
        elif actual := ACTUAL_LENGTH.search(line):
            rows = [row._replace(signature=int(actual[1])) for row in rows]
        elif len(cells) >= 5 and not any(cells[1:]):
            yield from rows
            scheme, rows = cells[0], []
        elif len(cells) >= 5 and cells[1].isdigit():
            mean_ms, std_ms = float(cells[3]) / 1e3, float(cells[4]) / 1e3
            name, operation = f"{scheme} {cells[0]}", operation_of(cells[0]) or "other"
            rows.append(Benchmark(name, mean_ms, std_ms, scheme, operation, MEAN, line=number))
    yield from rows
