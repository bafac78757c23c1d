"""The commands. Those that write results are made from their declarations."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import pqcinblock
from pqcinblock.analysis.commands import ANALYSES
from pqcinblock.cli.parsing import ListCommand, StudyGroup, option, with_options
from pqcinblock.config.figure_options import FigureOptions
from pqcinblock.config.options import options_of
from pqcinblock.config.request import Command, Request, parse_request, validated
from pqcinblock.config.settings import Execution, Terminal
from pqcinblock.config.workload_options import WorkloadOptions
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.datasets import scenario_files
from pqcinblock.questions import questions
from pqcinblock.questions.study import Study

HELP_FLAGS = ["--help", "-h"]
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "add_completion": False,
    "context_settings": {"help_option_names": HELP_FLAGS, "max_content_width": 110},
}

app = typer.Typer(cls=StudyGroup, **PLAIN)
plugin_app = typer.Typer(help="Write and check plugins.", **PLAIN)
runner_app = typer.Typer(help="Build the providers in other languages.", **PLAIN)
_without_options: dict[str | None, Callable[[], object]] = {}
"""Commands that are yet to be given their options, and what gives them."""


def _request(command: type[Command], options: dict[str, Any]) -> tuple[Request[Command], int]:
    """The checked request, and the verbosity."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.pop("charts", False):  # The flag is --no-charts.
        given["charts"] = False
    verbosity = validated(Terminal, given).verbosity
    given.pop("verbosity", None)
    return parse_request(command, given), verbosity


def _with_options_of(command: type[Command], function: Callable[..., None]) -> Callable[..., None]:
    return with_options(function, (command.options() | options_of(Terminal)).values())


def _add_command(command: type[Command]) -> None:
    def perform(**options: Any) -> None:
        request = _request(command, options)
        from pqcinblock.cli import performing

        performing.perform(*request)

    app.command(command.name, cls=ListCommand, help=command.__doc__)(perform)
    _without_options[command.name] = partial(_with_options_of, command, perform)


def _study(
    context: typer.Context,
    list_sign: Annotated[
        bool, option("--list-sign --list-algorithm", None, "List the variants.")
    ] = False,
    version: Annotated[bool, option("--version", None, "Show the version.")] = False,
    **options: Any,
) -> None:
    if context.invoked_subcommand:
        return
    if version:
        print(f"pqcinblock {pqcinblock.__version__}")
        return
    request = _request(Study, options)
    if list_sign:
        from pqcinblock.cli.actions import list_variants as perform
    else:
        from pqcinblock.cli.performing import perform
    perform(*request)


app.callback(
    invoke_without_command=True, subcommand_metavar="| COMMAND [ARGS]...", help=Study.__doc__
)(_with_options_of(Study, _study))
for declared in (*questions().values(), *ANALYSES.values()):
    if declared is not Study:
        _add_command(declared)


@app.command("select", cls=ListCommand)
def select(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    require: Annotated[
        list[str],
        option("--require", "RULE...", "Such as 'level>=3', standardised or 'stale_rate<0.5%'."),
    ],
    csv: Annotated[bool, option("--csv", None, "Print CSV.")] = False,
) -> None:
    """List the schemes that meet requirements, and why the others fail."""
    from pqcinblock.cli import actions

    actions.select(folder, require, csv)


def _figure(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    chart: Annotated[str | None, typer.Argument(metavar="[CHART]", help="A chart's name.")] = None,
    output: Annotated[
        Path | None, option("--output -o", "FILE", "A .pdf, .svg or .png; or .csv for its numbers.")
    ] = None,
    **options: Any,
) -> None:
    checked = validated(FigureOptions, {k: v for k, v in options.items() if v is not None})
    from pqcinblock.cli import actions

    actions.figure(folder, chart, output, checked)


app.command("figure", cls=ListCommand, help=FigureOptions.__doc__)(
    with_options(_figure, options_of(FigureOptions).values())
)


def _workload(**options: Any) -> None:
    given = {name: value for name, value in options.items() if value is not None}
    if not given.get("blocks"):
        raise InputError("workload needs block files or folders")
    checked = validated(WorkloadOptions, given)
    from pqcinblock.cli import actions

    actions.workload(checked, validated(Terminal, given).verbosity)


app.command("workload", cls=ListCommand, help=WorkloadOptions.__doc__)(
    with_options(_workload, (options_of(WorkloadOptions) | options_of(Terminal)).values())
)


@app.command("scenarios")
def scenarios(
    name: Annotated[str | None, typer.Argument(help="Such as mainnet-bitcoin.")] = None,
) -> None:
    """List the built-in scenarios, or print one with its keys and sources."""
    files = {path.stem: path for path in scenario_files().values()}
    chosen = [path for stem, path in files.items() if name in (stem, *stem.rsplit("-", 1))]
    if name and not chosen:
        raise InputError(
            f"unknown scenario {name!r}{did_you_mean(name, files)}; choose from {', '.join(files)}"
        )
    for path in chosen or files.values():
        text = path.read_text(encoding="utf-8")
        print(
            text
            if name
            else f"{path.stem:24}{text.splitlines()[0].removeprefix('# ').partition('. ')[0]}"
        )


@plugin_app.command()
def new(
    name: Annotated[str, typer.Argument(help="The variant's name.")],
    folder: Annotated[
        Path, option("--output-dir -o", "DIR", "Default: ./algorithms, where every run finds it.")
    ] = Path("algorithms"),
    library: Annotated[
        Path | None, option("--library", "FILE", "A shared library with NIST's or liboqs's C API.")
    ] = None,
    prefix: Annotated[
        str, option("--prefix", "TEXT", "How its functions' names begin, if it has several sets.")
    ] = "",
) -> None:
    """Write a plugin that works as it is."""
    from pqcinblock.benchmarker.authoring import new_plugin

    path = new_plugin(name, folder, library, prefix)
    print(f"Wrote {path}. Edit it, then run: pqcinblock plugin check {path}")


@plugin_app.command()
def check(
    path: Annotated[Path, typer.Argument(help="A plugin file or folder.")],
    timeout: Annotated[
        float, option("--timeout", "S", options_of(Execution)["timeout"].full_help)
    ] = Execution.timeout,
) -> None:
    """Try forged and altered signatures on a plugin, and check its sizes."""
    from pqcinblock.cli import actions

    actions.check_plugin(path, timeout)


@runner_app.command()
def build(
    languages: Annotated[list[str], typer.Argument(metavar="java|go...")],
    jdk: Annotated[Path | None, option("--jdk", "DIR", "The JDK to build with.")] = None,
) -> None:
    """Build a runner into the user's cache. This downloads its libraries."""
    from pqcinblock.algorithms import runner_build
    from pqcinblock.plugin import SchemeError

    if unknown := [language for language in languages if language not in runner_build.TOOLCHAINS]:
        raise InputError(f"unknown runner {unknown[0]!r}; choose java or go")
    for language in languages:
        try:
            print(f"Built the {language} runner in {runner_build.build(language, jdk)}")
        except SchemeError as error:
            raise InputError(str(error)) from error


app.add_typer(plugin_app, name="plugin")
app.add_typer(runner_app, name="runner")


def command_for(args: Sequence[str]) -> Any:
    """Building every command's options is slow, so only --help and a misspelling get them all."""
    named = [info for info in app.registered_commands if info.name in args]
    is_understood = not args or args[0].startswith("-") or args[0] in (i.name for i in named)
    chosen = copy.copy(app)
    if is_understood and not set(args) & set(HELP_FLAGS):
        chosen.registered_commands = named
    for info in chosen.registered_commands:
        _without_options.pop(info.name, lambda: None)()
    return typer.main.get_command(chosen)
