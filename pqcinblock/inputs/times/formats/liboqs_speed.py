"""liboqs's `speed_sig`: a row with a scheme's name, one for each operation, and then its sizes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, operation_of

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
            rows = [replace(row, sizes_bytes=(sizes[1], sizes[2])) for row in rows]
        elif actual := ACTUAL_LENGTH.search(line):
            rows = [replace(row, sizes_bytes=(row.sizes_bytes[0], actual[1])) for row in rows]
        elif len(cells) >= 5 and not any(cells[1:]):
            yield from rows
            scheme, rows = cells[0], []
        elif len(cells) >= 5 and cells[1].isdigit():
            mean_ms, std_ms = float(cells[3]) / 1e3, float(cells[4]) / 1e3
            name, operation = f"{scheme} {cells[0]}", operation_of(cells[0]) or "other"
            rows.append(Benchmark(name, mean_ms, std_ms, scheme, operation, line=number))
    yield from rows
