"""What a command is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from pqcinblock.config.options import Options
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.discovery import named_subclasses
from pqcinblock.core.records import Reporter
from pqcinblock.core.results import Results
from pqcinblock.visualizer.report.page import Page


@dataclass(frozen=True)
class Outcome:
    """What a command has to show, in the order that the terminal shows it."""

    page: Page | None = None
    lines: Sequence[str] = ()
    """If each has a tab, they are printed as two columns."""
    verbatim: str = ""
    """A file's text, which is printed with no line broken."""
    errors: Sequence[str] = ()
    has_failed: bool = False
    results: Sequence[Results] = ()
    """For the API."""


class Command(Options, ABC):
    """A subclass's fields are its options, and its docstring is its help."""

    name: ClassVar[str]
    """The one or two words that the user types."""
    tables: ClassVar[tuple[TableDeclaration, ...]] = ()
    """Those that it may write."""

    @abstractmethod
    def run(self, reporter: Reporter) -> Outcome: ...


@cache
def commands() -> dict[str, type[Command]]:
    return {each.name: each for each in named_subclasses("pqcinblock.commands", Command)}
