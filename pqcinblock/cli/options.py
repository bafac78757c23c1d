"""The options that commands share. None means not given; `study.settings` has the defaults."""

from pathlib import Path
from typing import Annotated

from pqcinblock.cli.parsing import option

Text = str | None
Texts = list[str] | None
Whole = int | None
Wholes = list[int] | None
Switch = bool | None


def choosing(
    sign: Annotated[
        Texts,
        option(
            "--sign -s --algorithm",
            "NAME...",
            "Families, variants or hybrids (A+B). Default: the default set.",
        ),
    ] = None,
    levels: Annotated[Wholes, option("--levels -l", "N...", "NIST levels. Default: all.")] = None,
    input_file: Annotated[
        list[Path] | None,
        option(
            "--input-file -i", "PATH", "Take times from a CSV or a results folder; no benchmark."
        ),
    ] = None,
    scheme: Annotated[
        Texts,
        option(
            "--scheme",
            "FILE",
            "Add unmeasured schemes from TOML or CSV, or the examples shrincs and reduced-sphincs.",
        ),
    ] = None,
    plugin: Annotated[
        list[Path] | None,
        option("--plugin", "PATH", "A plugin file or folder. Plugins are code, and are run."),
    ] = None,
    quick: Annotated[
        Switch, option("--quick", None, "A small study: fewer schemes, samples and replications.")
    ] = None,
) -> None: ...


def measuring(
    runs: Annotated[
        Whole, option("--runs -r --benchmark", "N", "Samples for each operation. Default: 1000.")
    ] = None,
    warm_up: Annotated[
        Whole, option("--warm-up -wp", "N", "Discarded samples. Default: 100.")
    ] = None,
    max_time: Annotated[
        float | None,
        option(
            "--max-time",
            "S",
            "Cap on key generation, signing and each warm-up; 0 is none. Default: 1.",
        ),
    ] = None,
    rounds: Annotated[
        Whole, option("--rounds", "N", "Fresh processes that share the samples. Default: 8.")
    ] = None,
    provider: Annotated[
        Texts,
        option(
            "--provider",
            "NAME...",
            "liboqs, openssl, rustcrypto, bouncycastle, jdk, circl, or a plugin.",
        ),
    ] = None,
    liboqs: Annotated[
        Path | None, option("--liboqs", "DIR", "Use the liboqs installed there.")
    ] = None,
    jdk: Annotated[Path | None, option("--jdk", "DIR", "The JDK for Java providers.")] = None,
    timeout: Annotated[
        float | None,
        option(
            "--timeout", "S", "A scheme that makes no progress for this long has hung. Default: 60."
        ),
    ] = None,
    threads: Annotated[
        Wholes, option("--threads", "N...", "Also measure throughput on these numbers of threads.")
    ] = None,
) -> None: ...


def measuring_more(
    batch_size: Annotated[
        Wholes,
        option("--batch-size", "N...", "Also measure throughput with batches of these sizes."),
    ] = None,
    message_size: Annotated[
        Wholes, option("--message-size", "BYTES...", "The first feeds the simulator. Default: 32.")
    ] = None,
    memory: Annotated[
        Switch, option("--memory", None, "Also measure peak memory and stack depth.")
    ] = None,
    kem: Annotated[
        Switch, option("--kem", None, "Also measure ML-KEM, BIKE, X25519 and their hybrid.")
    ] = None,
    mtu: Annotated[
        Whole, option("--mtu", "BYTES", "For the packets of a KEM's handshake. Default: 1500.")
    ] = None,
) -> None: ...


def modelling(
    model: Annotated[
        Texts,
        option(
            "--model -m --blockchain-model", "M...", "1 or bitcoin, 2 or ethereum. Default: both."
        ),
    ] = None,
    scenario: Annotated[
        Texts,
        option(
            "--scenario",
            "S...",
            "paper, mainnet, glamsterdam, 2015, or a TOML file. Default: paper and mainnet.",
        ),
    ] = None,
    set: Annotated[
        Texts, option("--set", "KEY=VALUE", "Override a scenario value; repeatable.")
    ] = None,
    resume: Annotated[Path | None, option("--resume", "DIR", "Finish an interrupted run.")] = None,
) -> None: ...


def replicating(
    runs_simulator: Annotated[
        Whole,
        option(
            "--runs-simulator --simulation",
            "N",
            "Replications; 0 is benchmark only. Default: the scenario's.",
        ),
    ] = None,
    seed: Annotated[
        Whole, option("--seed", "N", "The same seed gives the same simulation. Default: 1.")
    ] = None,
) -> None: ...


def simulating(
    simulation_scenario: Annotated[
        Whole,
        option(
            "--simulation-scenario",
            "1|2|3",
            "The paper scenario's bytes: signatures; a key with each (default); one key a block.",
        ),
    ] = None,
    scheduler: Annotated[
        Text, option("--scheduler", "ADDRESS", "Simulate on this Dask cluster.")
    ] = None,
) -> None: ...


def writing(
    output_dir: Annotated[
        Path | None,
        option("--output-dir -o", "DIR", "A new or empty folder. Default: results/<time>."),
    ] = None,
    no_charts: Annotated[bool, option("--no-charts", None, "Draw no figures.")] = False,
    figure_size: Annotated[
        Text,
        option("--figure-size", "SIZE", "ieee-1, ieee-2 (default), acm-1 or acm-2: columns wide."),
    ] = None,
    jobs: Annotated[
        Whole, option("--jobs -j", "N", "Processes that simulate and draw. Default: all cores.")
    ] = None,
    verbosity: Annotated[
        Whole,
        option(
            "--verbosity -v",
            "N",
            "0 errors only, 1 progress (default), 2 every unit. Or a logging level: 10 to 50.",
        ),
    ] = None,
) -> None: ...
