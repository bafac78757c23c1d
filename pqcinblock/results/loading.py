"""Rebuilds every table of a results folder from its units, finished or not."""

from dataclasses import asdict, fields

import pandas as pd

from pqcinblock.errors import InputError
from pqcinblock.records import Failure, Results
from pqcinblock.results import notes, original_tables
from pqcinblock.results.benchmark_tables import benchmark_tables
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import labelled, read_benchmark
from pqcinblock.results.profiles import read_profiles, schemes_table
from pqcinblock.results.simulator_tables import gather, simulator_tables

FINISHED_UNIT = "finished"
"""Written last. It lists the simulations that failed, which --resume tries again."""


def load_results(folder: ResultsFolder) -> Results:
    if folder.manifest.get("kind") in ("paper", "report", "compare"):
        raise InputError(
            f"{folder.path} is the output of `{folder.manifest['kind']}`; give a study"
        )
    try:
        return _load(folder)
    except (KeyError, TypeError, IndexError) as error:
        raise InputError(f"{folder.path}: the manifest or a unit is damaged ({error!r})") from error


def _load(folder: ResultsFolder) -> Results:
    manifest, settings = folder.manifest, folder.manifest["settings"]
    benchmark, outcomes = read_benchmark(folder), gather(folder.units("simulator"))
    profiles = read_profiles(folder, benchmark)
    tables = benchmark_tables(benchmark, settings["mtu"])
    tables |= original_tables.time_evaluation(labelled(benchmark.measurements), settings["runs"])
    tables |= simulator_tables(outcomes, is_sweep=manifest["kind"] == "sweep")
    if manifest["kind"] == "study":
        tables |= original_tables.blocksim(outcomes)
    tables |= {unit["name"]: pd.DataFrame(unit["rows"]) for unit in folder.units("tables")}
    tables["schemes"] = schemes_table(profiles.schemes)
    remarks = [
        *manifest["notices"],
        *notes.benchmark_notes(benchmark, manifest),
        *notes.profile_notes(profiles, manifest["scenarios"]),
        *notes.simulation_notes(
            tables.get("sweep", tables.get("simulator/summary", pd.DataFrame()))
        ),
    ]
    failures = [*manifest["failures"], *map(asdict, benchmark.failures)]
    if folder.has_unit(FINISHED_UNIT):
        failures += folder.read_unit(FINISHED_UNIT)["failures"]
    else:
        remarks.append("This run did not finish, so its tables are partial; --resume completes it.")
    tables["notes"] = pd.DataFrame({"note": remarks})
    tables = {name: table for name, table in tables.items() if not table.empty}
    tables["failures"] = pd.DataFrame(failures, columns=[field.name for field in fields(Failure)])
    return Results(folder.path.resolve().name, manifest, tables, tuple(benchmark.measurements))
