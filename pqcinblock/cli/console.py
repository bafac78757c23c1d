"""Printing: tables go to standard output; progress and notices to standard error."""

import logging
import sys
import textwrap
import time
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from pqcinblock.visualizer.tables.sheet import Sheet

LOG_EVERY_S = 15
PIPE_WIDTH = 10_000
MOST_ROWS = 150


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _level_of(verbosity: int) -> int:
    """The original's -v takes Python's logging levels."""
    if verbosity < logging.DEBUG:
        return verbosity
    if verbosity < logging.INFO:
        return 2
    if verbosity < logging.ERROR:
        return 1
    return 0


class TerminalReporter:
    """A live bar on a terminal; otherwise a line now and then."""

    def __init__(self, verbosity: int) -> None:
        self._level = _level_of(verbosity)
        self._console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        self._bar: Progress | None = None
        self._stage, self._started_s, self._logged_s = "", 0.0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def notice(self, text: str) -> None:
        if self._level:
            self._console.print(printable(text))

    def warning(self, text: str) -> None:
        self._console.print(printable(text))

    def progress(self, stage: str, done: int, total: int, detail: str) -> None:
        now_s = time.monotonic()
        if stage != self._stage:
            self.__exit__()
            self._stage, self._started_s, self._logged_s = stage, now_s, -LOG_EVERY_S
        elapsed_s = now_s - self._started_s
        if done == total:
            status = f"done in {timedelta(seconds=round(elapsed_s))}"
        elif done and elapsed_s > 1:
            status = f"about {timedelta(seconds=round(elapsed_s * (total - done) / done))} left"
        else:
            status = "working out the time left"
        line = f"{done}/{total}, {status}" + (
            f" ({printable(detail)})" if detail and done < total else ""
        )
        if self._level == 1 and self._console.is_terminal:
            self._draw_bar(done, total, line)
        elif self._level > 1 or done == total or now_s - self._logged_s >= LOG_EVERY_S:
            self._logged_s = now_s
            self.notice(f"{stage} {line}")

    def _draw_bar(self, done: int, total: int, line: str) -> None:
        if self._bar is None:
            columns = (
                TextColumn(f"{self._stage:<10}"),
                BarColumn(20),
                TextColumn("{task.description}", markup=False),
            )
            # No refresh thread: it would compete with the benchmark for a core.
            self._bar = Progress(*columns, console=self._console, auto_refresh=False)
            self._bar.add_task(line, total=total)
            self._bar.start()
        self._bar.update(TaskID(0), completed=done, description=line, refresh=True)
        if done == total:
            self.__exit__()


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
