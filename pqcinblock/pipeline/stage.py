"""What a stage is, and the run that stages share. The pipeline knows a stage only by this."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from functools import cache, cached_property
from typing import ClassVar, NamedTuple, TypeVar

import pandas as pd

from pqcinblock.chains.scenario import Scenario
from pqcinblock.config import scenarios
from pqcinblock.config.options import Options
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.discovery import named_subclasses
from pqcinblock.core.manifest import Manifest, PlannedUnit, Record
from pqcinblock.core.names import listed
from pqcinblock.core.records import Aside, Failure, Measurement, Reporter
from pqcinblock.pipeline.question import Question
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.profiles import Profiles

Tables = Mapping[str, pd.DataFrame]
"""By path, without `.csv`."""
Performed = Generator[tuple[PlannedUnit, Record | Failure], None, None]
"""Each unit as it ends. A record is saved; a failure is not, so --resume tries that unit again."""


class Phase(IntEnum):
    """The order in which stages run."""

    IMPORT = auto()
    TIME = auto()
    PROBE = auto()
    ANSWER = auto()
    EXECUTE = auto()
    SIMULATE = auto()


class Gap(NamedTuple):
    """Planned work that a folder lacks. All but `subject` are the columns of missing.csv."""

    subject: str
    stage: str
    unit: str
    variant: str = ""
    chain: str = ""
    scenario: str = ""


def gaps_in_words(gaps: Sequence[Gap]) -> str:
    return f"Missing, in whole or in part: {listed(gap.subject for gap in gaps)}."


class Stage(ABC):
    """Plans its units, performs them, and builds its tables from those that are saved."""

    name: ClassVar[str]
    phase: ClassVar[Phase]
    option_group: ClassVar[type[Options]] = Options
    """The options that it adds to every question."""
    declared_tables: ClassVar[tuple[TableDeclaration, ...]] = ()

    def __init__(self, run: "Run") -> None:
        self.run, self.folder, self.question = run, run.folder, run.question

    @property
    def planned(self) -> Sequence[PlannedUnit]:
        return self.run.manifest.units.get(self.name, ())

    def why_unused(self, option: str) -> str:
        """Empty, unless this stage knows that the option changes nothing in this run."""
        return ""

    def prepare(self) -> None:  # noqa: B027
        """Before a new run is on disk: refuses bad input, and adds to the manifest."""

    @abstractmethod
    def plan(self) -> Sequence[PlannedUnit]:
        """All its units, finished or not. It is asked again once they are, and may add more."""

    def begin(self) -> None:  # noqa: B027
        """Before its first unit is performed, if any is left to do. It may still refuse."""

    @abstractmethod
    def perform(self, units: Sequence[PlannedUnit]) -> Performed: ...

    def profiles(self, earlier: Profiles) -> Profiles:
        """The schemes that the stages before it know, with what it has found out."""
        return earlier

    @property
    def measurements(self) -> Sequence[Measurement]:
        return ()

    @abstractmethod
    def tables(self) -> Tables: ...

    def files(self) -> Mapping[str, str]:
        """Those that are not tables, by their path in the folder."""
        return {}

    def notes(self, tables: Tables) -> Iterator[str | Aside]:
        """What a reader must know before trusting its tables. It is given all of the run's."""
        return iter(())

    def failures(self) -> Iterator[Failure]:
        """Those that its saved units hold."""
        return iter(())

    @abstractmethod
    def gaps(self) -> Iterator[Gap]: ...


AnyStage = TypeVar("AnyStage", bound=Stage)


@cache
def stage_types() -> list[type[Stage]]:
    return sorted(named_subclasses(f"{__package__}.stages", Stage), key=lambda stage: stage.phase)


class Run:
    """A question, its folder, and the stages that fill the folder or read it."""

    def __init__(self, question: Question, folder: ResultsFolder, reporter: Reporter) -> None:
        self.question, self.folder, self.reporter = question, folder, reporter
        self.workloads = Workloads()
        self.stages = [stage_type(self) for stage_type in stage_types()]

    @property
    def manifest(self) -> Manifest:
        return self.folder.manifest

    def stage(self, wanted: type[AnyStage]) -> AnyStage:
        return next(stage for stage in self.stages if isinstance(stage, wanted))

    def note(self, *notices: str) -> None:
        """While the run is being prepared. They are kept in the manifest."""
        self.folder.amend(notices=(*self.manifest.notices, *notices))

    def warn(self, text: str) -> None:
        """A note on which the user may want to act before the long work."""
        self.reporter.warning(text)
        self.note(text)

    @cached_property
    def scenarios(self) -> list[Scenario]:
        return [scenarios.build(stored.values) for stored in self.manifest.scenarios]

    @cached_property
    def profiles(self) -> Profiles:
        """Ask only once the measuring has ended."""
        profiles = Profiles()
        for stage in self.stages:
            profiles = stage.profiles(profiles)
        return profiles
