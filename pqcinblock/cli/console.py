"""Prints what a command has to show."""

import sys
import textwrap
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pqcinblock.cli.reporter import TerminalReporter, printable
from pqcinblock.commands.common.command import Outcome
from pqcinblock.visualizer.tables.sheet import Sheet

PIPE_WIDTH = 10_000
MOST_ROWS = 150


def _table(sheet: Sheet, headings: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    rows = sheet.rows[:MOST_ROWS]
    for heading in headings:
        width = max(len(sheet.cell(row, heading).text) for row in rows)
        title = textwrap.fill(heading.replace("_", " "), max(width, 8), break_long_words=False)
        table.add_column(
            Text(title), justify="right" if sheet.is_numeric(heading) else "left", no_wrap=True
        )
    for row in rows:
        table.add_row(*(Text(printable(sheet.cell(row, heading).text)) for heading in headings))
    return table


def _parts(sheet: Sheet, console: Console) -> Iterator[Table]:
    """A narrow terminal gets a wide table in parts, each with the first column, never cut short."""
    roomy = console.options.update_width(PIPE_WIDTH)
    first, *rest = sheet.headings[: sheet.essential]
    headings = [first]
    for heading in rest:
        wider = _table(sheet, [*headings, heading])
        if len(headings) > 1 and console.measure(wider, options=roomy).maximum > console.width:
            yield _table(sheet, headings)
            headings = [first]
        headings.append(heading)
    yield _table(sheet, headings)


def _print_sheet(sheet: Sheet, console: Console) -> None:
    console.print(f"\n{printable(sheet.title)}", style="bold")
    for number, part in enumerate(_parts(sheet, console)):
        if number:
            console.print()
        console.print(part)
    if len(sheet.rows) > MOST_ROWS:
        console.print(f"… and {len(sheet.rows) - MOST_ROWS:,} more rows, in the files.")
    if sheet.small_print:
        console.print(printable(sheet.small_print), style="dim")


def print_outcome(outcome: Outcome, reporter: TerminalReporter) -> None:
    """Tables, findings and lines go to standard output; notes and errors to standard error."""
    width = None if sys.stdout.isatty() else PIPE_WIDTH
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    for sheet in outcome.sheets:
        if sheet.is_main and sheet.rows:
            _print_sheet(sheet, console)
    for finding in outcome.findings:
        console.print(f"\n{printable(finding)}")
    for note in outcome.notes:
        reporter.notice(f"Note: {note}")
    for line in outcome.lines:
        print(printable(line))
    for error in outcome.errors:
        reporter.warning(error)
