"""The commands and their own options."""

from pathlib import Path
from typing import Annotated, Any

import typer

import pqcinblock
from pqcinblock.cli import options as shared
from pqcinblock.cli.parsing import ListCommand, StudyGroup, option, with_options
from pqcinblock.errors import InputError, did_you_mean

PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "add_completion": False,
    "context_settings": {"help_option_names": ["--help", "-h"], "max_content_width": 110},
}
STUDY = (shared.choosing, shared.measuring, shared.modelling)
SIMULATING = (shared.replicating, shared.simulating)
Folders = Annotated[list[Path], typer.Argument(metavar="DIR...", help="Results folders.")]

app = typer.Typer(cls=StudyGroup, **PLAIN)
plugin_app = typer.Typer(help="Write and check plugins.", **PLAIN)
runner_app = typer.Typer(help="Build the providers in other languages.", **PLAIN)


@app.callback(invoke_without_command=True, subcommand_metavar="| COMMAND [ARGS]...")
@with_options(*STUDY, shared.measuring_more, *SIMULATING, shared.writing)
def study(
    context: typer.Context,
    list_sign: Annotated[
        bool, option("--list-sign --list-algorithm", None, "List the variants.")
    ] = False,
    version: Annotated[bool, option("--version", None, "Show the version.")] = False,
    **options: Any,
) -> None:
    """What post-quantum signatures would do to Bitcoin and Ethereum: measures the schemes,
    simulates the chains, and draws the results.

    \b
    pqcinblock --quick
    pqcinblock --runs 10000 --levels 1 3 5 --model 1
    """
    if context.invoked_subcommand:
        return
    if version:
        print(f"pqcinblock {pqcinblock.__version__}")
        return
    from pqcinblock.cli import actions

    actions.list_variants(options) if list_sign else actions.study("study", options)


@app.command(cls=ListCommand)
@with_options(*STUDY, *SIMULATING, shared.writing)
def sweep(
    vary: Annotated[
        shared.Texts,
        option(
            "--vary",
            "KEY=A,B,C",
            "Values, or START:STOP:STEP (x2 doubles). Several keys make a grid.",
        ),
    ] = None,
    **options: Any,
) -> None:
    """Run the study over a grid of scenario values."""
    from pqcinblock.cli import actions

    actions.study("sweep", {"vary": vary, **options})


@app.command(cls=ListCommand)
@with_options(*STUDY, *SIMULATING, shared.writing)
def break_even(
    key: Annotated[
        shared.Texts,
        option(
            "--key",
            "KEY...",
            "Default: block.witness_discount, block.weight_limit and block.gas_limit.",
        ),
    ] = None,
    **options: Any,
) -> None:
    """Find what would restore today's capacity, and its cost."""
    from pqcinblock.cli import actions

    actions.study("break-even", {"key": key, **options})


@app.command(cls=ListCommand)
@with_options(*STUDY, shared.writing)
def migration(
    share: Annotated[
        list[float] | None, option("--share", "FRACTION...", "Of block space. Default: 1 and 0.25.")
    ] = None,
    utxos: Annotated[shared.Whole, option("--utxos", "N", "Default: 186,676,874.")] = None,
    utxos_per_block: Annotated[
        shared.Whole, option("--utxos-per-block", "N", "Default: 17,020.")
    ] = None,
    **options: Any,
) -> None:
    """Days to move Bitcoin's UTXO set, and capacity as adoption grows."""
    from pqcinblock.cli import actions

    actions.study(
        "migration", {"share": share, "utxos": utxos, "utxos_per_block": utxos_per_block, **options}
    )


@app.command(cls=ListCommand)
@with_options(*STUDY, shared.writing)
def replay(
    blocks: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="BLOCKFILE...", help="Blocks and receipts of either chain, or folders of them."
        ),
    ] = None,
    **options: Any,
) -> None:
    """Show real blocks re-signed under each scheme."""
    from pqcinblock.cli import actions

    actions.study("replay", {"blocks": blocks, **options})


@app.command(cls=ListCommand)
@with_options(shared.replicating, shared.writing)
def paper(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="Results folders to add as machines."),
    ] = None,
    **options: Any,
) -> None:
    """Rebuild the PQCinBlock paper's tables and figures."""
    from pqcinblock.cli import actions

    actions.paper(folders or [], options)


@app.command(cls=ListCommand)
@with_options(shared.writing)
def report(folders: Folders, **options: Any) -> None:
    """Redraw one saved study in place, or merge several."""
    from pqcinblock.cli import actions

    actions.report(folders, options)


@app.command(cls=ListCommand)
@with_options(shared.writing)
def compare(folders: Folders, **options: Any) -> None:
    """Test for differences between machines, libraries or versions. Writes files only with -o."""
    from pqcinblock.cli import actions

    actions.compare(folders, options)


@app.command(cls=ListCommand)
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


@app.command()
def scenarios(
    name: Annotated[shared.Text, typer.Argument(help="Such as mainnet-bitcoin.")] = None,
) -> None:
    """List the built-in scenarios, or print one with its keys and sources."""
    from pqcinblock.datasets import FOLDER

    files = {path.stem: path for path in sorted((FOLDER / "scenarios").glob("*.toml"))}
    chosen = [path for stem, path in files.items() if name in (stem, stem.rpartition("-")[0])]
    if name and not chosen:
        raise InputError(
            f"unknown scenario {name!r}{did_you_mean(name, files)}; choose from {', '.join(files)}"
        )
    for path in chosen or files.values():
        text = path.read_text(encoding="utf-8")
        print(
            text
            if name
            else f"{path.stem:22}{text.splitlines()[0].removeprefix('# ').partition('. ')[0]}"
        )


@plugin_app.command()
def new(
    name: Annotated[str, typer.Argument(help="The variant's name.")],
    folder: Annotated[
        Path, option("--output-dir -o", "DIR", "Default: ./algorithms, where every run finds it.")
    ] = Path("algorithms"),
) -> None:
    """Write a plugin that works as it is."""
    from pqcinblock.study.plugins import new_plugin

    path = new_plugin(name, folder)
    print(f"Wrote {path}. Edit it, then run: pqcinblock plugin check {path}")


@plugin_app.command()
def check(
    path: Annotated[Path, typer.Argument(help="A plugin file or folder.")],
    timeout: Annotated[float, option("--timeout", "S", "Without progress. Default: 60.")] = 60,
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

    for language in (language for language in languages if language not in runner_build.TOOLCHAINS):
        raise InputError(f"unknown runner {language!r}; choose java or go")
    for language in languages:
        try:
            print(f"Built the {language} runner in {runner_build.build(language, jdk)}")
        except SchemeError as error:
            raise InputError(str(error)) from error


app.add_typer(plugin_app, name="plugin")
app.add_typer(runner_app, name="runner")
