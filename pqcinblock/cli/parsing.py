"""What Typer lacks: `--levels 1 3 5`, options shared between commands, and one-line errors."""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from pqcinblock.errors import InputError, did_you_mean, first_problem

Command = Callable[..., None]
# These take one value each time, so that a block file may follow them.
ONE_AT_A_TIME = ("--set", "--vary", "--input-file", "--plugin", "--scheme")


def _is_flag(word: str) -> bool:
    return word.startswith("-") and not re.fullmatch(r"-[\d.]+", word)


def spread_values(params: Sequence[Any], args: Sequence[str], takes_files: bool) -> list[str]:
    """Rewrites `--levels 1 3 5` as `--levels 1 --levels 3 --levels 5`."""
    options = {name: p for p in params if isinstance(p, TyperOption) for name in p.opts}
    spread: list[str] = []
    repeated, awaits_value = None, False
    for position, word in enumerate(args):
        if word == "--":
            return [*spread, *args[position:]]
        if awaits_value:
            if word in options:
                raise InputError(f"{spread[-1]} needs a value")
            awaits_value = False
        elif _is_flag(word):
            name = word.partition("=")[0]
            option = options.get(name)
            if option is None and word.startswith("--") and name != "--help":
                raise InputError(f"unknown option {name}{did_you_mean(name, options)}; see --help")
            is_list = option is not None and option.multiple
            repeated = (
                name
                if is_list and not (takes_files and option and option.opts[0] in ONE_AT_A_TIME)
                else None
            )
            awaits_value = option is not None and not option.is_flag and "=" not in word
        elif repeated:
            spread.append(repeated)
        spread.append(word)
    return spread


class ListCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        takes_files = any(not isinstance(param, TyperOption) for param in self.params)
        return super().parse_args(ctx, spread_values(self.params, args, takes_files))


class StudyGroup(TyperGroup):
    """The root: a study, unless the first word is a command."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] in self.commands:
            return super().parse_args(ctx, args)
        if args and not args[0].startswith("-"):
            raise InputError(
                f"unknown command {args[0]!r}{did_you_mean(args[0], self.commands)}; see --help"
            )
        rest = super().parse_args(ctx, spread_values(self.params, args, takes_files=False))
        for word in [*ctx._protected_args, *rest][:1]:
            if word in self.commands:
                raise InputError(f"options go after the command: pqcinblock {word} [OPTIONS]")
            raise InputError(f"unexpected {word!r}; see --help")
        return rest


def with_options(*groups: Command) -> Callable[[Command], Command]:
    """Gives a command the parameters of these functions too. It receives them as **options."""

    def decorate(command: Command) -> Command:
        parameters = {
            name: parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for function in (command, *groups)
            for name, parameter in inspect.signature(function).parameters.items()
            if parameter.kind is not inspect.Parameter.VAR_KEYWORD
        }

        @functools.wraps(command)
        def wrapper(**options: Any) -> None:
            command(**options)

        vars(wrapper)["__signature__"] = inspect.Signature(list(parameters.values()))
        wrapper.__annotations__ = {
            name: parameter.annotation for name, parameter in parameters.items()
        }
        return wrapper

    return decorate


def option(names: str, metavar: str | None, text: str) -> Any:
    return typer.Option(*names.split(), metavar=metavar, help=text, show_default=False)


def usage_message(error: typer.TyperException) -> str:
    """Typer's message for a value of the wrong type leaves the value out."""
    cause: Any = error.__cause__ or error.__context__
    if isinstance(error, typer.BadParameter) and error.param and hasattr(cause, "errors"):
        return f"{error.param.opts[0]} {first_problem(cause)[1]}"
    return error.format_message()
