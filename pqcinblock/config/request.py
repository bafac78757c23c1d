"""Checks a command's options, from the command line, from Python or from a manifest."""

import json
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pqcinblock.config.options import Group, Option, options_of
from pqcinblock.config.settings import REFERENCE, Execution, Settings, defaults_under
from pqcinblock.core.errors import InputError, did_you_mean, first_problem

Holder = TypeVar("Holder")


@dataclass(frozen=True)
class Command:
    """A subclass's fields are its own options, and its docstring is its help."""

    name: ClassVar[str]
    groups: ClassVar[tuple[Group, ...]]
    """The shared options that it takes."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        shared = options_of(Settings, cls.groups) | options_of(Execution, cls.groups)
        return options_of(cls) | dict(sorted(shared.items(), key=lambda item: item[1].group.value))


CommandType = TypeVar("CommandType", bound=Command, covariant=True)


@dataclass(frozen=True)
class Request(Generic[CommandType]):
    command: CommandType
    settings: Settings
    execution: Execution
    given: tuple[str, ...] = ()
    """The options that the user gave, as against defaults."""

    def stored(self) -> dict[str, Any]:
        """The manifest's `settings`."""
        values = vars(self.settings) | vars(self.command)
        return dict(json.loads(json.dumps(values, default=str)))

    def command_line(self) -> str:
        """The command that repeats the run, whether it began in a shell or in Python."""
        name, settings = self.command.name, self.settings
        words = ["pqcinblock"] if name == "study" else ["pqcinblock", name]
        usual = defaults_under(vars(settings))
        values = vars(self.command) | vars(settings)
        for declared in self.command.options().values():
            value = values.get(declared.name, declared.default)
            if value != usual.get(declared.name, declared.default) or declared.name == "seed":
                words += _words(declared, value)
        return shlex.join(words)


def _word(value: object) -> str:
    if isinstance(value, Path) and value.is_relative_to(Path.cwd()):
        value = value.relative_to(Path.cwd())
    return str(value)


def _words(declared: Option, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [declared.flag]
    items = [_word(item) for item in (value if declared.is_list else [value])]
    if declared.is_argument:
        return items
    if any(item.startswith("-") for item in items):
        return [f"{declared.flag}={item}" for item in items]
    if declared.takes_several:
        return [declared.flag, *items]
    return [word for item in items for word in (declared.flag, item)]


@cache
def _validator(declared: Option) -> Callable[[Any], Any]:
    from pydantic import Field, FiniteFloat, TypeAdapter  # Not for `--help`.

    kind: Any = Literal[declared.choices] if declared.choices else declared.value_type
    if kind in (int, float):
        bounds = Field(ge=declared.low, gt=declared.above, le=declared.high)
        kind = Annotated[FiniteFloat if kind is float else int, bounds]
    return TypeAdapter(kind).validate_python


def _checked_value(declared: Option, value: Any) -> Any:
    from pydantic import ValidationError

    try:
        return _validator(declared)(declared.convert(value) if declared.convert else value)
    except ValidationError as error:
        raise InputError(f"{declared.flag} {first_problem(error)[1]}") from error


def _stored_path(path: Path) -> Path:
    return path if path == REFERENCE and not path.exists() else path.expanduser().absolute()


def _checked(declared: Option, value: Any, is_stored: bool) -> Any:
    if declared.is_assignment and isinstance(value, Mapping):
        value = [f"{key}={json.dumps(item, default=str)}" for key, item in value.items()]
    is_many = declared.is_list and isinstance(value, list | tuple | range)
    items = [_checked_value(declared, item) for item in (value if is_many else [value])]
    if is_stored and declared.value_type is Path:
        items = [_stored_path(path) for path in items]
    if not declared.is_list:
        return items[0]
    return tuple(items if declared.is_assignment else dict.fromkeys(items))


def validated(holder: type[Holder], given: Mapping[str, Any]) -> Holder:
    """The holder, with those of the given options that it declares."""
    values = {
        name: _checked(declared, given[name], is_stored=holder is not Execution)
        for name, declared in options_of(holder).items()
        if name in given
    }
    return holder(**{**defaults_under(values), **values})


def _is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, list | tuple) and not value)


def parse_request(command: type[CommandType], options: Mapping[str, Any]) -> Request[CommandType]:
    """None and an empty list stand for an option that is not given."""
    given = {name: value for name, value in options.items() if _is_given(value)}
    known = options_of(command) | options_of(Settings) | options_of(Execution)
    if name := next((name for name in given if name not in known), None):
        raise InputError(f"unknown option {name!r} for {command.name}{did_you_mean(name, known)}")
    return Request(
        validated(command, given),
        validated(Settings, given),
        validated(Execution, given),
        tuple(given),
    )


def stored_request(
    command: type[CommandType], stored: Mapping[str, Any], execution: Execution
) -> Request[CommandType]:
    given = {name: value for name, value in stored.items() if _is_given(value)}
    return Request(validated(command, given), validated(Settings, given), execution)
