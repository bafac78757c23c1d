"""Tables and paragraphs, on standard output."""

import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pqcinblock.cli.reporter import printable

if TYPE_CHECKING:
    from pqcinblock.visualizer.tables.sheet import Sheet

PIPE_WIDTH = 10_000
MOST_ROWS = 150


def _table(sheet: "Sheet", headings: list[str]) -> Table:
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


def print_sheets(sheets: Iterable["Sheet"]) -> None:
    console = Console(
        markup=False,
        highlight=False,
        emoji=False,
        width=None if sys.stdout.isatty() else PIPE_WIDTH,
    )
    roomy = console.options.update_width(PIPE_WIDTH)
    for sheet in (sheet for sheet in sheets if sheet.is_main and sheet.rows):
        headings = sheet.headings[: sheet.essential]
        # A narrow terminal gets a wide table in parts, each with the first column, never cut short.
        console.print(f"\n{printable(sheet.title)}", style="bold")
        rest = headings[1:]
        while True:
            count = len(rest)
            while (
                count > 1
                and console.measure(
                    _table(sheet, [headings[0], *rest[:count]]), options=roomy
                ).maximum
                > console.width
            ):
                count -= 1
            console.print(_table(sheet, [headings[0], *rest[:count]]))
            if not (rest := rest[count:]):
                break
            console.print()
        if len(sheet.rows) > MOST_ROWS:
            console.print(f"… and {len(sheet.rows) - MOST_ROWS:,} more rows, in the files.")
        if sheet.small_print:
            console.print(printable(sheet.small_print), style="dim")


def print_paragraphs(paragraphs: Iterable[str]) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=not sys.stdout.isatty())
    for paragraph in paragraphs:
        console.print(f"\n{printable(paragraph)}")
