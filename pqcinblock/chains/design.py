"""A design is one way to put a scheme on a chain. A scenario chooses it by one key's value."""

from collections.abc import Iterable
from typing import ClassVar, Generic, NamedTuple, TypeVar

from pqcinblock.chains.scenario import Prerequisite
from pqcinblock.core.discovery import named_subclasses
from pqcinblock.core.records import SignatureProfile


class StandIn(NamedTuple):
    """What is used for a scheme that a design does not cover."""

    name: str
    fallback: str = ""
    """The sentence that marks the scheme's figures."""


class Design:
    """It has no state. Each chain's `design.py` has a subclass for each key that chooses one."""

    key: ClassVar[str]
    default: ClassVar[str]
    """The key's value in the `mainnet` scenario."""
    name: ClassVar[str]
    """The key's value that chooses this design."""
    source: ClassVar[str]
    """The draft, with the commit or the date at which it was read."""
    reads: ClassVar[tuple[str, ...]] = ()
    """Patterns for the scenario's keys that matter only under this design."""

    def covers(self, profile: SignatureProfile) -> bool:
        return True

    def stand_in(self, profile: SignatureProfile) -> StandIn:
        return StandIn(
            self.default, f"{self.name} does not cover the scheme, so {self.default} stands in"
        )


Chosen = TypeVar("Chosen", bound=Design)


class Choices(Generic[Chosen]):
    """The designs among which one key chooses."""

    def __init__(self, designs: Iterable[Chosen]) -> None:
        ordered = sorted(designs, key=lambda design: (design.name != design.default, design.name))
        self.by_name = {design.name: design for design in ordered}
        self.names = tuple(self.by_name)
        """The default comes first."""
        self.default = ordered[0]
        if len(self.names) < len(ordered):
            raise ValueError(f"Two designs have the same name under {self.default.key}")

    def choose(self, name: str, profile: SignatureProfile) -> tuple[Chosen, str]:
        """The named design, or else its stand-in and the sentence that says so."""
        design = self.by_name[name]
        if design.covers(profile):
            return design, ""
        stand_in = design.stand_in(profile)
        return self.by_name[stand_in.name], stand_in.fallback


def discover(package: str) -> list[Design]:
    return [design() for design in named_subclasses(package, Design)]


def prerequisites_of(designs: Iterable[Design]) -> list[Prerequisite]:
    readers: dict[tuple[str, str], list[str]] = {}
    for design in designs:
        for pattern in design.reads:
            readers.setdefault((pattern, design.key), []).append(design.name)
    return [Prerequisite(pattern, key, names) for (pattern, key), names in readers.items()]
