"""What each command does once its options are parsed. Importing this is the slow part."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

from pqcinblock.cli import EXIT_FAILED
from pqcinblock.cli.console import TerminalReporter, print_paragraphs, print_sheets, printable
from pqcinblock.records import Results
from pqcinblock.results.files import as_csv
from pqcinblock.study import constraints, derived, plugins
from pqcinblock.study.pipeline import run_study
from pqcinblock.study.publishing import study_page
from pqcinblock.study.settings import Settings, split_options, validated
from pqcinblock.study.targets import open_selection
from pqcinblock.visualizer.sheets import plain_sheet

Options = dict[str, Any]


def _reporter(options: Options) -> TerminalReporter:
    """Takes the options that only the command line has."""
    options["charts"] = not options.pop("no_charts", False)
    return TerminalReporter(options.pop("verbosity", None))


def _say_where(folder: Path) -> None:
    print_paragraphs([f"The files are in {folder}; open {folder / 'report.html'}"])


def _conclude(studies: Sequence[Results], folder: Path, reporter: TerminalReporter) -> None:
    page = study_page(studies)
    print_sheets(page.sheets)
    print_paragraphs(page.findings)
    for note in (note for note in page.notes if not note.startswith("Failed")):
        reporter.notice(f"Note: {note}")
    _say_where(folder)


def study(kind: str, options: Options) -> None:
    with _reporter(options) as reporter:
        results, folder = run_study(kind, options, reporter)
    _conclude([results], folder, reporter)
    for failure in results.failures.to_dict("records"):
        print(
            printable(f"failed: {failure['variant'] or failure['provider']}: {failure['reason']}"),
            file=sys.stderr,
        )
    if not results.failures.empty:
        print(f"{len(results.failures)} failed; see {folder / 'failures.csv'}", file=sys.stderr)
        raise typer.Exit(EXIT_FAILED)


def list_variants(options: Options) -> None:
    reporter = _reporter(options)
    given, execution = split_options(options)
    settings = validated(Settings, given)
    selection = open_selection(settings, execution.timeout, reporter)
    table = plugins.list_variants(settings, selection)
    columns = [
        "variant",
        "family",
        "level",
        "status",
        "providers",
        "default",
        "public_key_bytes",
        "secret_key_bytes",
        "signature_bytes",
    ]
    table = table.rename(columns={"name": "variant"})
    for kind, title, output in (
        ("signature", "Signatures", "signature_bytes"),
        ("kem", "KEMs (--kem)", "ciphertext_bytes"),
    ):
        if not table.empty:
            rows = table[table["kind"] == kind][columns].rename(columns={"signature_bytes": output})
            print_sheets([plain_sheet(kind, f"{title}; sizes are the declared maxima", rows)])
    for failure in selection.failures:
        reporter.notice(f"The {failure.stage} {failure.provider} does not load: {failure.reason}")


def report(folders: Sequence[Path], options: Options) -> None:
    with _reporter(options) as reporter:
        studies, folder = derived.redraw(folders, split_options(options)[1], reporter)
    _conclude(studies, folder, reporter)


def compare(folders: Sequence[Path], options: Options) -> None:
    with _reporter(options) as reporter:
        execution = split_options(options)[1]
        page = derived.compare(folders, execution, reporter)
    print_sheets(page.sheets)
    print_paragraphs(page.findings)
    for warning in page.notes:
        reporter.notice(f"Warning: {warning}")
    if execution.output_dir:
        _say_where(execution.output_dir)


def paper(folders: Sequence[Path], options: Options) -> None:
    with _reporter(options) as reporter:
        given, execution = split_options(options)
        page, folder = derived.rebuild_paper(
            folders, validated(Settings, given), execution, reporter
        )
    print_paragraphs([*page.findings, " ".join(page.notes)])
    _say_where(folder)


def select(folder: Path, requirements: Sequence[str], as_text: bool) -> None:
    table = constraints.select(derived.load_studies([folder])[0], requirements)
    if as_text:
        print(as_csv(table), end="")
        return
    passing = table["variant"][table["passes"]]
    print(printable(f"Pass ({len(passing)} of {len(table)}): {', '.join(passing) or 'none'}"))
    for row in table[~table["passes"]].to_dict("records"):
        print(printable(f"{row['variant']} fails: {row['reasons']}"))


def check_plugin(path: Path, timeout_s: float) -> None:
    outcomes = list(plugins.check_plugin(path, timeout_s))
    for subject, problems in outcomes:
        for line in [f"FAILED {subject}: {problem}" for problem in problems] or [f"ok {subject}"]:
            print(printable(line))
    if any(problems for _, problems in outcomes):
        raise typer.Exit(EXIT_FAILED)
