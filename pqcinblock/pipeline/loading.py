"""Rebuilds every table of a results folder from its planned units, finished or not."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, fields

import pandas as pd

import pqcinblock
from pqcinblock.config.request import stored_request
from pqcinblock.config.settings import Execution
from pqcinblock.core.records import Failure
from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.questions import questions
from pqcinblock.results import missing, notes, original_tables, units
from pqcinblock.results.benchmark_notes import benchmark_notes
from pqcinblock.results.benchmark_tables import benchmark_tables, crowding_table
from pqcinblock.results.energy import energy_rows
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import labelled, read_benchmark
from pqcinblock.results.profiles import read_profiles
from pqcinblock.results.saved_tables import saved_readers, saved_tables
from pqcinblock.results.schemes_table import schemes_table
from pqcinblock.results.simulator_tables import gather, simulator_tables
from pqcinblock.results.tls_tables import tls_tables


def _simulation_units(
    folder: ResultsFolder, variants: Collection[str]
) -> Iterator[units.SimulationUnit]:
    for planned in folder.manifest.units.simulator:
        if folder.has_unit(planned.name):
            unit = folder.read_unit(planned.name, units.SimulationUnit)
            samples = {name: each for name, each in unit.samples.items() if name in variants}
            details = {name: each for name, each in unit.details.items() if name in variants}
            yield unit.model_copy(update={"samples": samples, "details": details})


def _own_tables(folder: ResultsFolder) -> Iterator[tuple[str, pd.DataFrame]]:
    for table, name in folder.manifest.units.tables.items():
        if folder.has_unit(name) and (rows := folder.read_unit(name, units.TableUnit).rows):
            yield table, pd.DataFrame(rows)


def _completeness_notes(folder: ResultsFolder, gaps: Sequence[missing.Gap]) -> Iterator[str]:
    version = folder.manifest.pqcinblock
    remedy = "--resume completes it"
    if version != pqcinblock.__version__:
        remedy = f"only pqcinblock {version} can resume it"
    if not folder.has_unit(units.FINISHED):
        yield f"This run did not finish, so its tables are partial; {remedy}."
        if gaps:
            yield missing.summary(gaps)
    elif gaps:
        yield f"{missing.summary(gaps)} The tables leave that out; {remedy}."


def load_results(folder: ResultsFolder) -> Results:
    manifest, name = folder.manifest, folder.path.resolve().name
    if manifest.kind not in questions():  # It was made from other results, and has no units.
        return Results(name, manifest, saved_tables(folder.path), saved=saved_readers(folder.path))
    request = stored_request(questions()[manifest.kind], manifest.settings, Execution())
    question, settings = request.command, request.settings
    benchmark = read_benchmark(folder)
    profiles = read_profiles(folder, benchmark)
    variants = {TODAY, *(scheme.name for scheme in profiles.schemes)}
    cases = gather(_simulation_units(folder, variants), manifest.declaration)
    gaps = list(missing.gaps(folder, benchmark, variants))

    tables = benchmark_tables(benchmark, settings.mtu, manifest.hash_step_ns)
    tables |= tls_tables(benchmark.tls, settings.mtu, settings.rtt)
    tables["benchmark/energy"] = pd.DataFrame(
        energy_rows(benchmark, profiles.schemes, settings.watts)
    )
    tables["benchmark/measure-jobs"] = crowding_table(benchmark, settings.measure_jobs)
    tables |= original_tables.time_evaluation(labelled(benchmark.measurements), settings.runs)
    tables |= simulator_tables(cases, question.summary_table)
    if question.is_whole_study:
        tables |= original_tables.blocksim(cases)
    tables |= _own_tables(folder)
    tables |= question.joined_tables(tables)
    tables["schemes"] = schemes_table(profiles.schemes)
    tables["missing"] = pd.DataFrame(gaps)
    remarks = [
        *_completeness_notes(folder, gaps),
        *manifest.notices,
        *tables.get("notes", pd.DataFrame()).get("note", []),
        *benchmark_notes(benchmark, manifest),
        *notes.profile_notes(profiles, manifest),
        *notes.simulation_notes(tables.get(question.summary_table, pd.DataFrame()), manifest),
    ]
    tables["notes"] = pd.DataFrame({"note": remarks})
    tables = {name: table for name, table in tables.items() if not table.empty}

    failures = [*manifest.failures, *benchmark.failures]
    if folder.has_unit(units.FINISHED):
        failures += folder.read_unit(units.FINISHED, units.FinishedUnit).failures
    columns = [field.name for field in fields(Failure)]
    tables["failures"] = pd.DataFrame(map(asdict, failures), columns=columns)
    return Results(
        name,
        manifest,
        tables,
        tuple(benchmark.measurements),
        schemes=tuple(profiles.schemes),
        baselines=tuple(profiles.known_baselines),
        saved=saved_readers(folder.path),
    )
