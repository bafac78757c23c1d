"""Progress and notices, on standard error."""

import logging
import textwrap
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

LOG_EVERY_S = 30
MOST_COLUMNS = 100


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def wrapped(text: str, width: int, indent: str = "") -> str:
    """Broken only at spaces, so that a name or a path can be copied whole."""
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    # A number keeps its percent sign.
    lines = printable(text).replace(" %", "\N{NO-BREAK SPACE}%").split("\n")
    return "\n".join(map(wrapper.fill, lines)).replace("\N{NO-BREAK SPACE}", " ")


def new_console(stderr: bool = False) -> Console:
    """A file or a pipe gets the same lines as a wide terminal."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.width = min(console.width, MOST_COLUMNS) if console.is_terminal else MOST_COLUMNS
    return console


def _duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 100 else f"{round(seconds / 60)} min"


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
    """On a terminal, a bar that leaves nothing behind; in a log, a line now and then."""

    def __init__(self, verbosity: int) -> None:
        self._level = _level_of(verbosity)
        self._bar: Progress | None = None
        self._stage, self._started_s, self._logged_s = "", 0.0, 0.0
        self._console = new_console(stderr=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def notice(self, text: str) -> None:
        if self._level:
            self.warning(text)

    def warning(self, text: str) -> None:
        self._console.print(wrapped(text, self._console.width, "  "))

    def progress(self, stage: str, done: int, total: int, detail: str) -> None:
        now_s, has_bar = time.monotonic(), self._level == 1 and self._console.is_terminal
        if stage != self._stage:
            self.__exit__()
            self._stage, self._started_s, self._logged_s = stage, now_s, now_s
            if not has_bar:
                self.notice(f"{stage}…")
        elapsed_s, status = now_s - self._started_s, f"{done:,} of {total:,} done"
        if 0 < done < total and elapsed_s > 1:
            status += f", about {_duration(elapsed_s * (total - done) / done)} left"
        if has_bar:
            self._draw_bar(done, total, status)
        elif self._level > 1:
            self.notice(f"{stage}: {status}{f' ({detail})' if detail else ''}.")
        elif done < total and now_s - self._logged_s >= LOG_EVERY_S:
            self._logged_s = now_s
            self.notice(f"{stage}: {status}.")

    def _draw_bar(self, done: int, total: int, status: str) -> None:
        if self._bar is None:
            columns = TextColumn(self._stage), BarColumn(20), TextColumn("{task.description}")
            # No refresh thread: it would compete with the benchmark for a core.
            self._bar = Progress(
                *columns, console=self._console, auto_refresh=False, transient=True
            )
            self._bar.add_task(status)
            self._bar.start()
        self._bar.update(TaskID(0), total=total, completed=done, description=status, refresh=True)
        if done == total:
            self.__exit__()
