"""The planned work that a folder lacks: missing.csv, and the note that sums it up."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pqcinblock.core.names import listed
from pqcinblock.results import units
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import Benchmark


class Gap(NamedTuple):
    stage: str
    unit: str
    variant: str = ""
    chain: str = ""
    scenario: str = ""

    @property
    def title(self) -> str:
        if self.stage == "benchmark":
            return f"measurements of {self.variant}"
        if self.stage == "simulator":
            return f"{self.variant} on {self.chain} {self.scenario}"
        return "the imported times" if self.stage == units.IMPORTED else f"the table {self.stage}"


def benchmark_gaps(folder: ResultsFolder, benchmark: Benchmark) -> list[Gap]:
    return [Gap("benchmark", u.name, folder.manifest.subject_of(u)) for u in benchmark.missing]


def gaps(folder: ResultsFolder, benchmark: Benchmark, variants: Collection[str]) -> Iterator[Gap]:
    """`variants` are those whose times the folder still has; the others' rows are left out."""
    planned = folder.manifest.units
    yield from benchmark_gaps(folder, benchmark)
    if not folder.has_unit(units.IMPORTED):
        yield Gap(units.IMPORTED, units.IMPORTED)
    for unit in planned.simulator:
        is_there = folder.has_unit(unit.name)
        for variant in unit.variants:
            if not is_there or variant not in variants:
                yield Gap("simulator", unit.name, variant, unit.chain, unit.scenario)
    for table, name in planned.tables.items():
        if not folder.has_unit(name):
            yield Gap(table, name)


def summary(found: Sequence[Gap]) -> str:
    return f"Missing, in whole or in part: {listed(gap.title for gap in found)}."
