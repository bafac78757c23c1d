"""What each command does once its options are checked. Importing this is the slow part."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

from pqcinblock.analysis import select as selecting
from pqcinblock.analysis.figure import charts_by_name, chosen_chart, save_figure
from pqcinblock.analysis.running import resume_analysis, run_analysis
from pqcinblock.analysis.sources import load_folder, load_studies
from pqcinblock.benchmarker import authoring, listing
from pqcinblock.cli import EXIT_FAILED
from pqcinblock.cli.console import print_paragraphs, print_sheets
from pqcinblock.cli.reporter import TerminalReporter, printable
from pqcinblock.config.figure_options import FigureOptions
from pqcinblock.config.request import Request
from pqcinblock.config.workload_options import WorkloadOptions
from pqcinblock.core.errors import InputError
from pqcinblock.core.results import Results
from pqcinblock.datasets.standing import flagged
from pqcinblock.pipeline.opening import open_folder
from pqcinblock.pipeline.publishing import REPORT
from pqcinblock.pipeline.targets import open_selection
from pqcinblock.results.files import as_csv
from pqcinblock.visualizer.report.contents import incompleteness, page_of
from pqcinblock.visualizer.report.page import Page
from pqcinblock.visualizer.schemes import schemes_of
from pqcinblock.visualizer.tables.sheet import plain_sheet

LISTED_COLUMNS = [
    *("variant", "family", "level", "status", "providers", "default"),
    *("public_key_bytes", "secret_key_bytes", "signature_bytes"),
]


def _conclude(page: Page, folder: Path | None, reporter: TerminalReporter) -> None:
    print_sheets(page.sheets)
    print_paragraphs(page.findings)
    for note in page.notes:
        reporter.notice(f"Note: {note}")
    if folder:
        print_paragraphs([f"The files are in {folder}; open {folder / REPORT}"])


def _exit_if_failed(results: Results, folder: Path) -> None:
    for failure in results.failures.to_dict("records"):
        line = f"failed: {failure['variant'] or failure['provider']}: {failure['reason']}"
        print(printable(line), file=sys.stderr)
    if not results.failures.empty:
        print(f"{len(results.failures)} failed; see {folder / 'failures.csv'}", file=sys.stderr)
        raise typer.Exit(EXIT_FAILED)


def conclude_question(results: Results, folder: Path, reporter: TerminalReporter) -> None:
    _conclude(page_of([results]), folder, reporter)
    _exit_if_failed(results, folder)


def analyse(request: Request[Any], resumed: Path | None, reporter: TerminalReporter) -> None:
    with reporter:
        if resumed:
            analysed = resume_analysis(open_folder(resumed), request, reporter)
        else:
            analysed = run_analysis(request, reporter)
    _conclude(analysed.page, analysed.folder, reporter)


def list_variants(request: Request[Any], verbosity: int) -> None:
    reporter, settings = TerminalReporter(verbosity), request.settings
    selection = open_selection(settings, request.execution.timeout, reporter)
    table = listing.list_variants(selection, settings.sign, settings.levels)
    table = table.rename(columns={"name": "variant"})
    if not table.empty:
        table["variant"] = table["variant"].map(flagged)
    for kind, title, output in (
        ("signature", "Signatures", "signature_bytes"),
        ("kem", "KEMs (--kem)", "ciphertext_bytes"),
    ):
        if not table.empty:
            rows = table[table["kind"] == kind][LISTED_COLUMNS]
            rows = rows.rename(columns={"signature_bytes": output})
            print_sheets([plain_sheet(kind, f"{title}; sizes are the declared maxima", rows)])
    for failure in selection.failures:
        reporter.notice(f"The {failure.stage} {failure.provider} does not load: {failure.reason}")


def select(folder: Path, requirements: Sequence[str], as_text: bool) -> None:
    studies = load_studies([folder])
    table = selecting.select(studies, requirements)
    for note in incompleteness(studies[0]):
        print(printable(note), file=sys.stderr)
    if as_text:
        print(as_csv(table), end="")
        return
    table["variant"] = table["variant"].map(schemes_of(studies[0])["label"])
    passing = table["variant"][table["passes"]]
    print(printable(f"Pass ({len(passing)} of {len(table)}): {', '.join(passing) or 'none'}"))
    for row in table[~table["passes"]].to_dict("records"):
        print(printable(f"{row['variant']} fails: {row['reasons']}"))


def figure(folder: Path, name: str | None, output: Path | None, options: FigureOptions) -> None:
    if not (name or options.metric):
        for known, chart in charts_by_name(load_studies([folder])).items():
            print(printable(f"{known}: {chart.title}"))
        return
    chart = chosen_chart(load_folder(folder), name, options)
    if output is None:
        raise InputError("figure needs -o FILE, such as -o figure.pdf")
    for path in save_figure(chart, output, options):
        print(printable(f"Wrote {path}"))


def workload(options: WorkloadOptions, verbosity: int) -> None:
    from pqcinblock.pipeline.workload_saving import save_workload

    print(printable(save_workload(options, TerminalReporter(verbosity))))


def check_plugin(path: Path, timeout_s: float) -> None:
    checks = list(authoring.check_plugin(path, timeout_s))
    for subject, problems in checks:
        for line in [f"FAILED {subject}: {problem}" for problem in problems] or [f"ok {subject}"]:
            print(printable(line))
    if any(problems for _, problems in checks):
        raise typer.Exit(EXIT_FAILED)
