"""What a question declares, what it is given, and what it answers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pqcinblock.config.options import Group
from pqcinblock.config.request import Command
from pqcinblock.config.settings import Settings
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.names import name_of

if TYPE_CHECKING:
    import pandas as pd

    from pqcinblock.chains.scenario import Scenario
    from pqcinblock.core.records import Scheme
    from pqcinblock.simulator.chain import CapacityChain

Rows = list[dict[str, Any]]
ARITHMETIC = (Group.CHOOSING, Group.MEASURING, Group.MODELLING, Group.WRITING)
SIMULATED = (*ARITHMETIC, Group.REPLICATING, Group.SIMULATING)


@dataclass(frozen=True)
class Case:
    """One scenario to simulate."""

    scenario: "Scenario"
    point: Mapping[str, Any] = field(default_factory=dict)
    """Further columns for its rows, such as its place in a grid."""
    only: str | None = None
    """The one variant to simulate, if not all."""
    has_details: bool = True
    """If not, its ranges and its chain's own tables are left out."""


@dataclass(frozen=True)
class Inquiry:
    scenarios: Sequence["Scenario"]
    schemes: Sequence["Scheme"]
    """Today's, then each scheme whose sizes are known."""
    chain_of: Callable[["Scenario"], "CapacityChain[Any, Any]"]
    blocks: Sequence[Block[Any]]
    """Those in the question's `block_files`."""
    is_quick: bool
    map: Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]
    """Applies a function to each piece of work, on all cores."""


@dataclass(frozen=True)
class Answer:
    cases: Sequence[Case] = ()
    tables: Mapping[str, Rows] = field(default_factory=dict)
    """The figures that need no simulation."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Question(Command, ABC):
    tables: ClassVar[tuple[TableDeclaration, ...]] = ()
    summary_table: ClassVar[str] = "simulator/summary"
    """Where the means of its cases go."""
    needs_capacity: ClassVar[bool] = True
    """If so, it refuses the paper's model."""
    is_whole_study: ClassVar[bool] = False
    """If so, it measures the whole default set, and writes the original's files."""

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return ("mainnet",)

    @property
    def block_files(self) -> tuple[Path, ...]:
        return ()

    def has_small_set(self, settings: Settings) -> bool:
        """Whether, without --sign, it takes only the variants of --quick."""
        return settings.quick or not self.is_whole_study

    def models(self, settings: Settings, blocks: Sequence[Block[Any]]) -> Sequence[str]:
        return settings.model

    def narrow(self, scenarios: Sequence["Scenario"], settings: Settings) -> Sequence["Scenario"]:
        """The scenarios that it applies to. Refuses bad options before any long work."""
        return scenarios

    def known_cases(self, scenarios: Sequence["Scenario"]) -> Sequence[Case]:
        """Its cases, as far as they are known before any scheme is measured."""
        return [Case(scenario) for scenario in scenarios]

    @abstractmethod
    def answer(self, inquiry: Inquiry) -> Answer: ...

    def joined_tables(self, tables: Mapping[str, "pd.DataFrame"]) -> dict[str, "pd.DataFrame"]:
        """Those that join its own rows to the simulation's. They are rebuilt at every load."""
        return {}


def identity(scenario: "Scenario", scheme: "Scheme") -> dict[str, Any]:
    """The columns that begin a row."""
    return {"chain": scenario.chain, "scenario": scenario.name, "variant": name_of(scheme)}


def range_columns(ends: tuple[float, float], prefix: str = "") -> dict[str, float]:
    return {f"{prefix}range_low": ends[0], f"{prefix}range_high": ends[1]}


def kept_share(chain: "CapacityChain[Any, Any]", scheme: "Scheme") -> dict[str, float]:
    """Of today's capacity; none if the scheme's own transactions are lost."""
    own, today = chain.capacity(scheme), chain.capacity(None).tx_per_s
    return {"share_of_today": (not own.lost_share) * own.tx_per_s / (today or math.nan)}
