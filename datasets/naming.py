"""What a family's name or a level selects, among variants to measure or to simulate."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from pqcinblock.datasets import catalogue

QUICK_FAMILIES = (
    *("secp256k1", "ecdsa", "mldsa", "falcon", "fndsa", "mayo"),
    *("slh-dsa-sha-s", "cross-rsdpg-small"),
)
NOT_QUICK = ("MAYO-2",)
"""It is broken, and MAYO-1 is its family's best at that level."""
NOT_BY_FAMILY = ("MAYO-1",)
"""The original's `mayo` is the paper's three sets, one for each level."""


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def family(self) -> str: ...
    @property
    def level(self) -> int | None: ...


Member = TypeVar("Member", bound=Named)


def matching(name: str, candidates: Sequence[Member]) -> list[Member]:
    """The members of the family, or else of the group, that has this name."""
    key = catalogue.spelling_key(name).removesuffix("+")
    family = [c for c in candidates if catalogue.spelling_key(c.family) == key]
    return family or [
        c for c in candidates if catalogue.spelling_key(catalogue.group_of(c.family)) == key
    ]


def at_levels(candidates: Sequence[Member], levels: Sequence[int]) -> list[Member]:
    """At level 1, a family with no level 1 set brings its level 2 set."""
    with_level_1 = {candidate.family for candidate in candidates if candidate.level == 1}
    return [
        c
        for c in candidates
        if not levels
        or c.level is None
        or c.level in levels
        or (c.level == 2 and 1 in levels and c.family not in with_level_1)
    ]


def quick_set(candidates: Sequence[Member], levels: Sequence[int]) -> list[Member]:
    quick = [c for c in candidates if c.family in QUICK_FAMILIES and c.name not in NOT_QUICK]
    return at_levels(quick, levels or [1])


def is_in_default_set(name: str) -> bool:
    """A name that the catalogue lacks is a plugin's, and those are."""
    entry = catalogue.find(name)
    return entry is None or entry.in_default_set


def usual_members(members: Sequence[Member]) -> list[Member]:
    """What a family's name brings: those of the default set, if it has any."""
    usual = [m for m in members if is_in_default_set(m.name) and m.name not in NOT_BY_FAMILY]
    return usual or list(members)
