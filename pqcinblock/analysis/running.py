"""Runs `report`, `compare` or `paper`. An interrupted one is resumed by doing it again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pqcinblock.analysis.commands import ANALYSES, Analysis, Compare, Paper
from pqcinblock.analysis.narrowing import narrowed, variants_named
from pqcinblock.analysis.sources import load_studies, load_times
from pqcinblock.config.request import Command, Request
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import Manifest
from pqcinblock.core.records import Reporter
from pqcinblock.core.results import Results
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.pipeline import resuming
from pqcinblock.pipeline.opening import open_folder
from pqcinblock.pipeline.plan import new_manifest
from pqcinblock.pipeline.publishing import publish
from pqcinblock.pipeline.running import resumable
from pqcinblock.results.folder import ResultsFolder, refuse_if_used
from pqcinblock.visualizer.report.contents import page_of
from pqcinblock.visualizer.report.page import Page


class Analysed(NamedTuple):
    results: Sequence[Results]
    page: Page
    folder: Path | None
    """None if nothing was written."""


def _own_tables(request: Request[Analysis], studies: Sequence[Results]) -> dict[str, pd.DataFrame]:
    if isinstance(request.command, Compare):
        from pqcinblock.analysis.compare import compare  # SciPy's tests are slow to import.

        table, notes = compare(studies)
        return {"compare": table} | ({"notes": pd.DataFrame({"note": notes})} if notes else {})
    from pqcinblock.analysis.paper import paper_tables

    settings = request.settings
    if settings.runs_simulator == 0:
        raise InputError("--runs-simulator 0 leaves no Table VI; give 1 or more")
    return paper_tables(studies, settings.seed, settings.runs_simulator, request.execution.jobs)


def _narrowed(studies: list[Results], command: Analysis) -> list[Results]:
    variants = variants_named(studies, command.sign)
    return [narrowed(study, variants) for study in studies] if variants else studies


def _analyse(
    request: Request[Analysis], loaded: Sequence[Results] = ()
) -> tuple[list[Results], Manifest]:
    command = request.command
    if not (command.folders or loaded) and not isinstance(command, Paper):
        raise InputError(f"{command.name} needs at least one results folder")
    sources: Sequence[Path | Results] = command.folders
    notices: list[str] = []
    if isinstance(command, Compare | Paper):
        sources = [load_times(path, Reading(notices.append)) for path in command.folders]
    studies = load_studies([*sources, *loaded])
    manifest = new_manifest(
        request, sources={study.name: study.manifest.as_dict() for study in studies}
    )
    if isinstance(command, Compare | Paper):
        tables = _own_tables(request, studies)
        if notes := [*notices, *tables.get("notes", pd.DataFrame()).get("note", [])]:
            tables["notes"] = pd.DataFrame({"note": notes})
        return _narrowed([Results(command.name, manifest, tables)], command), manifest
    analyses = [study for study in studies if study.manifest.kind in ANALYSES]
    if analyses and len(studies) > 1:
        kind = analyses[0].manifest.kind
        raise InputError(f"{analyses[0].name} is the output of `{kind}`, which cannot be merged")
    return _narrowed(studies, command), manifest


def _is_in_place(request: Request[Analysis]) -> bool:
    folders, output = request.command.folders, request.execution.output_dir
    if request.command.name != "report" or len(folders) != 1:
        return False
    return (output or folders[0]).resolve() == folders[0].resolve()


def run_analysis(
    request: Request[Analysis], reporter: Reporter, loaded: Sequence[Results] = ()
) -> Analysed:
    """`report` redraws one folder where it is, unless another is named.

    `loaded` are results in memory, beside the request's folders.
    """
    execution = request.execution
    if _is_in_place(request) and request.command.sign:
        raise InputError(
            "--sign would take rows out of this folder's tables; give a new one with -o"
        )
    if not _is_in_place(request):
        refuse_if_used(execution.output_dir)
    results, manifest = _analyse(request, loaded)
    page = page_of(results)
    if isinstance(request.command, Compare) and not execution.output_dir:
        return Analysed(results, page, None)
    if _is_in_place(request):
        with open_folder(request.command.folders[0]) as folder:
            folder.lock()
            publish(results, folder, execution, reporter, page)
    else:
        with resumable(folder := ResultsFolder.create(execution.output_dir, manifest)):
            publish(results, folder, execution, reporter, page)
    return Analysed(results, page, folder.path)


def resume_analysis(folder: ResultsFolder, asked: Request[Command], reporter: Reporter) -> Analysed:
    request = resuming.reopen(folder, ANALYSES[folder.manifest.kind], asked)
    request = replace(request, execution=replace(request.execution, output_dir=folder.path))
    with resumable(folder):
        results, _ = _analyse(request)
        publish(results, folder, request.execution, reporter, page := page_of(results))
    return Analysed(results, page, folder.path)
