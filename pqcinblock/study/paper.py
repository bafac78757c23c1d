"""The numbers behind the paper's Tables V and VI, from its published benchmark and the user's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pqcinblock.datasets import FOLDER
from pqcinblock.datasets.profiles import complete
from pqcinblock.errors import InputError
from pqcinblock.plugin import OPERATIONS
from pqcinblock.records import Results, SignatureProfile, Timing
from pqcinblock.results.measurements import labelled
from pqcinblock.results.profiles import Profiles
from pqcinblock.results.simulator_tables import gather
from pqcinblock.simulator.paper.model import PUBLISHED_VERIFY
from pqcinblock.study import overrides, scenarios
from pqcinblock.study.cases import Case
from pqcinblock.study.executors import run_all
from pqcinblock.study.simulation_stage import cut_into_units, run_unit
from pqcinblock.study.workloads import Workloads

CREDIT = "Schemitt, Silva, Lunardi, Kreutz, Mansilha and Zorzo, arXiv:2510.09271"
Timings = dict[tuple[str, str], dict[str, Timing]]
"""(machine, variant) -> quantity -> its timing."""


def _published() -> Timings:
    timings: Timings = {}
    for row in pd.read_csv(FOLDER / "published" / "pqcinblock-paper.csv").to_dict("records"):
        quantities = timings.setdefault((row["machine"], row["variant"]), {})
        quantities[row["quantity"]] = Timing(row["mean_ms"], row["std_ms"])
    return timings


def paper_tables(
    studies: Sequence[Results], seed: int, replications: int | None, jobs: int | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Table V, and Table VI simulated afresh beside the published one."""
    timings = _published()
    schemes = {key: complete(SignatureProfile(key[1], t["verify"])) for key, t in timings.items()}
    taken = {machine for machine, _ in timings}
    for study in studies:
        if not (measurements := labelled(study.measurements)):
            raise InputError(f"{study.name} holds no benchmark of signatures to add")
        machine = f"{study.name} (yours)" if study.name in taken else study.name
        for name, measurement in measurements.items():
            own = {
                op: Timing.from_samples(measurement.samples_ms(op)) for op in measurement.rounds_ms
            }
            variant = measurement.target.variant
            timings[machine, name] = own
            schemes[machine, name] = SignatureProfile(
                name, own["verify"], family=variant.family, level=variant.level
            )
    identity = {
        key: {"machine": key[0], "family": s.family, "variant": s.name, "level": s.level}
        for key, s in schemes.items()
    }
    table_v = [
        identity[key] | {"operation": operation, "mean_ms": timing.mean_ms, "std_ms": timing.std_ms}
        for key, quantities in timings.items()
        for operation, timing in quantities.items()
        if operation in OPERATIONS["signature"]
    ]
    table_vi = []
    for chain, by_scheme in _simulate(list(schemes.values()), seed, replications, jobs).items():
        for key, runs_ms in zip(schemes, by_scheme, strict=True):
            published = timings[key].get(f"{chain}_block", Timing(np.nan, np.nan))
            figures = {
                "mean_ms": runs_ms.mean(),
                "std_ms": runs_ms.std(ddof=1) if runs_ms.size > 1 else np.nan,
                "published_mean_ms": published.mean_ms,
                "published_std_ms": published.std_ms,
                "difference": runs_ms.mean() / published.mean_ms - 1,
            }
            table_vi.append({"chain": chain} | identity[key] | figures)
    return pd.DataFrame(table_v), pd.DataFrame(table_vi)


def _simulate(
    schemes: Sequence[SignatureProfile], seed: int, replications: int | None, jobs: int | None
) -> dict[str, list[np.ndarray]]:
    """For each chain, each scheme's runs. Machines share names, so schemes go by number."""
    numbered = Profiles([replace(scheme, name=str(index)) for index, scheme in enumerate(schemes)])
    changes = {"replications": replications} if replications else {}
    chosen = scenarios.load(["paper"], ["bitcoin", "ethereum"])
    cases = [
        Case(overrides.with_values(scenario, changes, "--runs-simulator")) for scenario in chosen
    ]
    units = []
    for _, unit in sorted(
        run_all(run_unit, list(cut_into_units(cases, numbered, Workloads(), seed)), jobs)
    ):
        if isinstance(unit, BaseException):
            raise unit
        units.append(unit)
    return {
        outcome.chain: [np.array(metrics[PUBLISHED_VERIFY]) for metrics in outcome.samples.values()]
        for outcome in gather(units)
    }
