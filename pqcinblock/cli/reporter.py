"""Progress and notices, on standard error."""

import logging
import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

LOG_EVERY_S = 15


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
        self._bar: Progress | None = None
        self._stage, self._started_s, self._logged_s = "", 0.0, 0.0
        self._console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True
        )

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
        if stage != self._stage or not done:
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
