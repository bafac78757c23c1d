"""What Typer lacks: `--levels 1 3 5`, options from their declarations, and one-line errors."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from pqcinblock.config.options import Option
from pqcinblock.core.errors import InputError, did_you_mean, first_problem


def _is_flag(word: str) -> bool:
    return word.startswith("-") and not re.fullmatch(r"-[\d.]+", word)


def _takes_more(option: TyperOption, takes_files: bool) -> bool:
    """Where a file may come next, only an option shown as `VALUE...` takes several values."""
    return option.multiple and (not takes_files or (option.metavar or "").endswith("..."))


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
            repeated = name if option and _takes_more(option, takes_files) else None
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
        args = spread_values(self.params, args, takes_files=False)
        # Typer would build a validator for every option, given or not.
        if not set(args) & set(ctx.help_option_names):
            self.params = [p for p in self.params if any(a.startswith(tuple(p.opts)) for a in args)]
        rest = super().parse_args(ctx, args)
        if not (extra := [*ctx._protected_args, *rest]):
            return rest
        if extra[0] in self.commands:
            raise InputError(f"options go after the command: pqcinblock {extra[0]} [OPTIONS]")
        raise InputError(f"unexpected {extra[0]!r}; see --help")


def _parameter(declared: Option) -> inspect.Parameter:
    """Its default is None, which stands for an option that is not given."""
    kind: Any = str if declared.convert else declared.value_type
    if declared.is_argument:
        info = typer.Argument(metavar=declared.metavar, help=declared.help, show_default=False)
    else:
        info = option(f"{declared.flag} {declared.aliases}", declared.metavar, declared.full_help)
    if declared.is_list:
        kind = list[kind]
    annotation: Any = Annotated[kind | None, info]
    return inspect.Parameter(
        declared.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def with_options(function: Callable[..., None], options: Iterable[Option]) -> Callable[..., None]:
    """Gives the function these options beside its own parameters. It receives them as **options."""
    own = inspect.signature(function).parameters.values()
    parameters = [p for p in own if p.kind is not inspect.Parameter.VAR_KEYWORD]
    parameters += map(_parameter, options)
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def option(names: str, metavar: str | None, text: str) -> Any:
    return typer.Option(*names.split(), metavar=metavar, help=text, show_default=False)


def usage_message(error: typer.TyperException) -> str:
    """Typer's message for a value of the wrong type leaves the value out."""
    cause: Any = error.__cause__ or error.__context__
    if isinstance(error, typer.BadParameter) and error.param and hasattr(cause, "errors"):
        return f"{error.param.opts[0]} {first_problem(cause)[1]}"
    return error.format_message()
