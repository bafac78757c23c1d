"""The options that commands share. Each field is named after its flag."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqcinblock.config.options import Group, flag, option
from pqcinblock.core import limits
from pqcinblock.core.declarations import ORIGINAL_MODELS
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.datasets import built_in_chains

CHOOSING, MEASURING, MORE = Group.CHOOSING, Group.MEASURING, Group.MEASURING_MORE
MODELLING, WRITING = Group.MODELLING, Group.WRITING
REFERENCE = Path("reference")
"""Stands for the shipped measurement. A path of the user's is always absolute."""
DEFAULT_CHAINS = tuple(ORIGINAL_MODELS)
QUICK = {"runs": 300, "warm_up": 30, "max_time": 0.3, "rounds": 5}
PRECISE = {"runs": 4000, "warm_up": 400, "rounds": 32}
"""Rounds with the usual number of verifications, and four times as many to choose from."""
BENCHMARK_FLAGS = (
    *("provider", "plugin", "liboqs", "jdk"),
    *("kem", "tls", "memory", "threads", "batch_size"),
)


def defaults_under(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """The defaults that --quick or --precision changes."""
    return QUICK if values.get("quick") else PRECISE if values.get("precision") else {}


def _share(value: object) -> float:
    text = str(value).strip()
    with contextlib.suppress(ValueError):
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < share < 1:
            return share
    raise InputError(f"--precision {text!r}: give a share between 0 and 100%, such as 5% or 0.05")


def names_a_file(model: str) -> bool:
    return model.casefold().removesuffix(".gz").endswith(".toml")


def _chain_name(value: object) -> str:
    text = str(value).strip()
    by_number = {str(number): chain for chain, number in ORIGINAL_MODELS.items()}
    if names_a_file(text):
        return text
    if (name := by_number.get(text, text.casefold())) in (known := built_in_chains()):
        return name
    others = ", ".join(chain for chain in known if chain not in DEFAULT_CHAINS)
    choices = f"1 or bitcoin, 2 or ethereum, {others}, or a TOML file"
    raise InputError(f"--model should be {choices}, not {name!r}{did_you_mean(name, known)}")


@dataclass(frozen=True)
class Settings:
    """These decide the results, so a resumed run must keep them."""

    sign: tuple[str, ...] = option(
        (),
        "NAME...",
        "Families, variants or hybrids (A+B).",
        CHOOSING,
        aliases="-s --algorithm",
        default_text="the default set",
    )
    levels: tuple[int, ...] = option(
        (), "N...", "NIST levels.", CHOOSING, aliases="-l", default_text="all", low=1, high=5
    )
    input_file: tuple[Path, ...] = option(
        (),
        "PATH",
        "Take times from a results folder, a table, another tool's output, or `reference` (ours).",
        CHOOSING,
        aliases="-i",
    )
    scheme: tuple[str, ...] = option(
        (),
        "FILE",
        "Unmeasured schemes: a file, or shrincs, sp-800-230, nist-round-3, reduced-sphincs.",
        CHOOSING,
        convert=str,
    )
    clock_ghz: float | None = option(
        None, "F", "The clock rate that turns an input's cycles into time.", CHOOSING, above=0
    )
    map: tuple[str, ...] = option(
        (),
        "NAME=SCHEME:OPERATION",
        "Say what a benchmark in another tool's output timed; repeatable.",
        CHOOSING,
    )
    plugin: tuple[Path, ...] = option(
        (), "PATH", "A plugin file or folder. Plugins are code, and are run.", CHOOSING
    )
    quick: bool = option(
        False, None, "A small study: fewer schemes, samples and replications.", CHOOSING
    )

    runs: int = option(
        1000,
        "N",
        "Samples for each operation.",
        MEASURING,
        aliases="-r --benchmark",
        low=1,
        high=limits.MAX_RUNS,
    )
    warm_up: int = option(
        100, "N", "Discarded samples.", MEASURING, aliases="-wp", low=0, high=limits.MAX_RUNS
    )
    max_time: float = option(
        1.0, "S", "Cap on key generation and on signing; 0 is none.", MEASURING, low=0
    )
    rounds: int = option(
        8, "N", "Fresh processes that share the samples.", MEASURING, low=1, high=limits.MAX_ROUNDS
    )
    precision: float | None = option(
        None,
        "SHARE",
        "Stop a variant when its steady verification time is this sure, such as 5%. --runs and "
        f"--rounds are then the most: by default {PRECISE['runs']} and {PRECISE['rounds']}.",
        MEASURING,
        convert=_share,
    )
    measure_jobs: int = option(
        1, "N", "Measure on N physical cores at once.", MEASURING, low=1, high=limits.MAX_JOBS
    )
    provider: tuple[str, ...] = option(
        (),
        "NAME...",
        "liboqs, openssl, rustcrypto, bouncycastle, jdk, circl, or a plugin.",
        MEASURING,
    )
    liboqs: Path | None = option(None, "DIR", "Use the liboqs installed there.", MEASURING)
    jdk: Path | None = option(None, "DIR", "The JDK for Java providers.", MEASURING)
    threads: tuple[int, ...] = option(
        (),
        "N...",
        "Also measure throughput on these numbers of threads.",
        MEASURING,
        low=1,
        high=limits.MAX_THREADS,
    )

    batch_size: tuple[int, ...] = option(
        (),
        "N...",
        "Also measure throughput with batches of these sizes.",
        MORE,
        low=1,
        high=limits.MAX_BATCH_SIZE,
    )
    message_size: tuple[int, ...] = option(
        (32,),
        "BYTES...",
        "The first feeds the simulator.",
        MORE,
        low=8,
        high=limits.MAX_MESSAGE_BYTES,
    )
    memory: bool = option(False, None, "Also measure peak memory and stack depth.", MORE)
    kem: bool = option(False, None, "Also measure the KEMs, and X25519+ML-KEM-768.", MORE)
    tls: bool = option(False, None, "Also measure TLS 1.3 handshakes.", MORE)
    mtu: int = option(1500, "BYTES", "For the packets of a handshake.", MORE, low=68, high=65_535)
    rtt: tuple[float, ...] = option(
        (10.0, 50.0, 200.0), "MS...", "Round trips at which to derive --tls's times.", MORE, low=0
    )
    energy: bool = option(False, None, "Also measure energy, with Linux's RAPL counters.", MORE)
    watts: float | None = option(
        None, "W", "A busy core's power over idle, to estimate unmeasured energy.", MORE, above=0
    )

    model: tuple[str, ...] = option(
        DEFAULT_CHAINS,
        "M...",
        "1 or bitcoin, 2 or ethereum, another chain of `pqcinblock scenarios`, or a chain's file.",
        MODELLING,
        aliases="-m --blockchain-model",
        convert=_chain_name,
    )
    scenario: tuple[str, ...] = option(
        (),
        "S...",
        "A name from `pqcinblock scenarios`, or a TOML file.",
        MODELLING,
        default_text="mainnet, and in a study also paper",
        convert=str,
    )
    set: tuple[str, ...] = option(
        (), "KEY=VALUE", "Override a scenario value; repeatable.", MODELLING, is_assignment=True
    )
    runs_simulator: int | None = option(
        None,
        "N",
        "Replications; 0 is benchmark only.",
        Group.REPLICATING,
        aliases="--simulation",
        default_text="the scenario's",
        low=0,
        high=limits.MAX_REPLICATIONS,
    )
    seed: int = option(
        1,
        "N",
        "The same seed gives the same simulation.",
        Group.REPLICATING,
        low=0,
        high=(1 << 64) - 1,
    )
    simulation_scenario: int | None = option(
        None,
        "1|2|3",
        "The paper scenario's bytes: signatures; a key with each; one key a block.",
        Group.SIMULATING,
        default_text="the scenario's",
        low=1,
        high=3,
    )

    def __post_init__(self) -> None:
        if not self.input_file:
            return
        if self.runs_simulator == 0:
            raise InputError("--input-file with --runs-simulator 0 leaves nothing to do; drop one")
        if name := next((name for name in BENCHMARK_FLAGS if getattr(self, name)), None):
            raise InputError(
                f"{flag(name)} is for the benchmark, which --input-file skips; drop one"
            )


@dataclass(frozen=True)
class Execution:
    """How a command runs and draws. These change no result."""

    timeout: float = option(
        60.0, "S", "A scheme that makes no progress for this long has hung.", MEASURING, above=0
    )
    resume: Path | None = option(None, "DIR", "Finish an interrupted run.", MODELLING)
    scheduler: str | None = option(
        None, "ADDRESS", "Simulate on this Dask cluster.", Group.SIMULATING
    )
    output_dir: Path | None = option(
        None, "DIR", "A new or empty folder.", WRITING, aliases="-o", default_text="results/<time>"
    )
    charts: bool = option(True, None, "Draw no figures.", WRITING)
    figure_size: str = option(
        "ieee-2",
        "SIZE",
        "A journal, and one column or two.",
        WRITING,
        choices=(*limits.FIGURE_WIDTHS_IN,),
    )
    jobs: int | None = option(
        None,
        "N",
        "Processes that simulate and draw.",
        WRITING,
        aliases="-j",
        default_text="all cores",
        low=1,
        high=limits.MAX_JOBS,
    )


@dataclass(frozen=True)
class Terminal:
    """Only the command line has these."""

    verbosity: int = option(
        1,
        "N",
        "0 errors only, 1 progress, 2 every unit. Or a logging level: 10 to 50.",
        WRITING,
        aliases="-v",
        low=0,
    )
