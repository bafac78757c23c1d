"""How an option is declared: as a field, from which the command line and the API are both made."""

import typing
from collections.abc import Callable, Iterable
from dataclasses import Field, dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache
from typing import Any


class Group(Enum):
    """Options that commands take together."""

    OWN = auto()
    CHOOSING = auto()
    MEASURING = auto()
    MEASURING_MORE = auto()
    MODELLING = auto()
    REPLICATING = auto()
    SIMULATING = auto()
    WRITING = auto()


@dataclass(frozen=True)
class Option:
    metavar: str | None
    help: str
    group: Group = Group.OWN
    aliases: str = ""
    default_text: str = ""
    """What to call a default that is no plain value."""
    low: float | None = None
    above: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    convert: Callable[[Any], Any] | None = None
    """Is applied to each value before it is checked."""
    is_argument: bool = False
    is_assignment: bool = False
    """Its values are KEY=VALUE, and Python callers give a dict."""
    # `options_of` fills in the rest from the field.
    name: str = ""
    default: Any = None
    value_type: type = str
    is_list: bool = False

    @property
    def flag(self) -> str:
        """A switch that is on by default is turned off by `--no-NAME`."""
        return flag(f"no_{self.name}" if self.default is True else self.name)

    @property
    def takes_several(self) -> bool:
        """Whether a list's values may follow one flag even where files could come next."""
        return self.is_list and (self.metavar or "").endswith("...")

    @property
    def full_help(self) -> str:
        values = self.default if self.is_list else [self.default]
        shown = [str(v) for v in values if v is not None and not isinstance(v, bool)]
        default = self.default_text or ", ".join(shown)
        choices = f" One of {', '.join(self.choices)}." if self.choices else ""
        return self.help + choices + (f" Default: {default}." if default else "")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def option(
    default: Any, metavar: str | None, text: str, group: Group = Group.OWN, **more: Any
) -> Any:
    return field(default=default, metadata={"option": Option(metavar, text, group, **more)})


def options_of(holder: Any, groups: Iterable[Group] = Group) -> dict[str, Option]:
    """The options that a dataclass declares in these groups."""
    wanted = set(groups)
    return {each.name: each for each in map(_completed, fields(holder)) if each.group in wanted}


@cache
def _completed(declared: Field[Any]) -> Option:
    partial: Option = declared.metadata["option"]
    annotation: Any = declared.type
    return replace(
        partial,
        name=declared.name,
        default=declared.default,
        value_type=next(iter(typing.get_args(annotation)), annotation),
        is_list=typing.get_origin(annotation) is tuple,
    )
