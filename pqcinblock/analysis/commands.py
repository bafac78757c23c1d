"""The options of the commands that work from saved results."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from pqcinblock.config.options import Group, option
from pqcinblock.config.request import Command


@dataclass(frozen=True)
class Analysis(Command):
    groups: ClassVar[tuple[Group, ...]] = (Group.WRITING,)

    folders: tuple[Path, ...] = option(
        (),
        "DIR...",
        "Results folders. `compare` and `paper` also take files of times.",
        is_argument=True,
    )
    sign: tuple[str, ...] = option((), "NAME...", "Keep only these schemes.", aliases="-s")


@dataclass(frozen=True)
class Paper(Analysis):
    """Rebuild the PQCinBlock paper's tables and figures. Each DIR adds a machine."""

    name = "paper"
    groups = (Group.REPLICATING, Group.WRITING)


@dataclass(frozen=True)
class Report(Analysis):
    """Redraw saved results in place, or merge several studies."""

    name = "report"


@dataclass(frozen=True)
class Compare(Analysis):
    """Test for differences between machines, libraries or versions. Writes files only with -o."""

    name = "compare"


ANALYSES = {analysis.name: analysis for analysis in (Paper, Report, Compare)}
