"""--measure-jobs: what measuring on several cores at once does to the baseline's time."""

import itertools
import sys
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pqcinblock.algorithms.native_scheme import BUNDLED_LIBRARY
from pqcinblock.benchmarker.lanes import Job
from pqcinblock.benchmarker.machine import measuring_cores, usable_cores
from pqcinblock.core import stats
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.manifest import PlannedUnit
from pqcinblock.pipeline.stage import Tables
from pqcinblock.pipeline.stages.probe import Probe

TABLE = TableDeclaration("benchmark/measure-jobs", "What measuring on several cores does to a time")
NOTABLE_SLOWDOWN = 0.02
Pairs = list[tuple[float, float]]
"""The baseline's nanoseconds alone, and beside the other measuring cores."""


def sharing_warning(jobs: int) -> str:
    if sys.platform != "linux":
        return "--measure-jobs: only Linux pins a worker to a core, so workers may share one."
    cores = min(measuring_cores(jobs)[1], usable_cores())
    if cores < jobs:
        return (
            f"--measure-jobs {jobs} is more than the physical cores to be had ({cores}). Workers "
            "share cores, so their times are too high."
        )
    return ""


def slowdown_row(pairs: Pairs) -> dict[str, float]:
    alone_ns, together_ns = np.array(pairs).T
    slowdown, low, high = stats.ratio_interval(together_ns, alone_ns)
    return {
        "alone_ms": alone_ns.mean() / 1e6,
        "together_ms": together_ns.mean() / 1e6,
        "slowdown": slowdown,
        "ci_low": low,
        "ci_high": high,
    }


class Crowding(Probe[Pairs]):
    activity = "Timing the baseline beside other cores"
    name = "crowding"
    result_type, declared_tables = Pairs, (TABLE,)

    @property
    def _is_crowded(self) -> bool:
        return self.question.measure_jobs > 1 and bool(self.run.manifest.targets)

    def prepare(self) -> None:
        if self._is_crowded and (warning := sharing_warning(self.question.measure_jobs)):
            self.run.warn(warning)

    def wanted(self) -> Sequence[PlannedUnit]:
        return self.rounds_of([None], 1) if self._is_crowded and BUNDLED_LIBRARY.is_file() else ()

    def job(self, unit: PlannedUnit) -> Job:
        return Job(unit, self.request(unit, cpus=measuring_cores(self.question.measure_jobs)[0]))

    def tables(self) -> Tables:
        pairs = list(itertools.chain(*self.results(self.planned).get(None, [])))
        rows = [{"jobs": self.question.measure_jobs} | slowdown_row(pairs)] if pairs else []
        return {TABLE.name: pd.DataFrame(rows)}

    def notes(self, tables: Tables) -> Iterator[str]:
        for row in tables[TABLE.name].to_dict("records"):
            slowdown, low, high = (row[name] - 1 for name in ("slowdown", "ci_low", "ci_high"))
            note = (
                f"Measuring on {row['jobs']} cores at once changed the baseline's time by "
                f"{slowdown:+.1%} ({low:+.1%} to {high:+.1%})."
            )
            if low > 0 and slowdown > NOTABLE_SLOWDOWN:
                note += " The cores are shared, so times are too high."
            yield note
