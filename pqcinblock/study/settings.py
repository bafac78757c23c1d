"""What the user asked for. Each field is named after its flag."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from pqcinblock import limits
from pqcinblock.errors import InputError, did_you_mean, first_problem

Item = TypeVar("Item")
Options = TypeVar("Options", bound=BaseModel)
CHAINS = {"1": "bitcoin", "bitcoin": "bitcoin", "2": "ethereum", "ethereum": "ethereum"}
QUICK = {"runs": 300, "warm_up": 30, "max_time": 0.3, "rounds": 5}
BENCHMARK_FLAGS = ("provider", "plugin", "liboqs", "jdk", "kem", "memory", "threads", "batch_size")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple | range) else [value]


def _chain(value: object) -> str:
    if (chain := CHAINS.get(str(value).strip().casefold())) is None:
        raise ValueError("should be 1 or bitcoin, or 2 or ethereum")
    return chain


def _assignments(value: object) -> object:
    """Python callers give a dict where the command line has KEY=VALUE."""
    if not isinstance(value, Mapping):
        return value
    return [f"{key}={json.dumps(item, default=str)}" for key, item in value.items()]


Many = Annotated[
    tuple[Item, ...], BeforeValidator(_listed), AfterValidator(lambda v: tuple(dict.fromkeys(v)))
]
Absolute = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Assignments = Annotated[tuple[str, ...], BeforeValidator(_listed), BeforeValidator(_assignments)]


class Settings(BaseModel):
    """These decide the results, so a resumed run must keep them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    sign: Many[str] = ()
    levels: Many[Annotated[int, Field(ge=1, le=5)]] = ()
    runs: int = Field(1000, ge=1, le=limits.MAX_RUNS)
    warm_up: int = Field(100, ge=0, le=limits.MAX_RUNS)
    max_time: float = Field(1.0, ge=0)
    rounds: int = Field(8, ge=1, le=limits.MAX_ROUNDS)
    message_size: Many[Annotated[int, Field(ge=8, le=limits.MAX_MESSAGE_BYTES)]] = (32,)
    provider: Many[str] = ()
    plugin: Many[Absolute] = ()
    liboqs: Absolute | None = None
    jdk: Absolute | None = None
    kem: bool = False
    mtu: int = Field(1500, ge=68, le=65_535)
    memory: bool = False
    threads: Many[Annotated[int, Field(ge=1, le=limits.MAX_THREADS)]] = ()
    batch_size: Many[Annotated[int, Field(ge=1, le=limits.MAX_BATCH_SIZE)]] = ()

    input_file: Many[Absolute] = ()
    scheme: Many[str] = ()
    model: Many[Annotated[str, BeforeValidator(_chain)]] = ("bitcoin", "ethereum")
    scenario: Many[Annotated[str, BeforeValidator(str)]] = ()
    set: Assignments = ()
    runs_simulator: int | None = Field(None, ge=0, le=limits.MAX_REPLICATIONS)
    simulation_scenario: int | None = Field(None, ge=1, le=3)
    seed: int = Field(1, ge=0, lt=1 << 64)
    quick: bool = False

    vary: Assignments = ()
    key: Many[str] = ()
    blocks: Many[Absolute] = ()
    share: Many[Annotated[float, Field(gt=0, le=1)]] = (1.0, 0.25)
    # Pont et al., arXiv:2410.16965.
    utxos: int = Field(186_676_874, ge=1, le=10**12)
    utxos_per_block: int = Field(17_020, ge=1, le=10**9)

    @model_validator(mode="before")
    @classmethod
    def _quick_defaults(cls, given: dict[str, Any]) -> dict[str, Any]:
        return QUICK | given if given.get("quick") else given

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.input_file and self.runs_simulator == 0:
            raise ValueError("--input-file with --runs-simulator 0 leaves nothing to do; drop one")
        for name in BENCHMARK_FLAGS if self.input_file else ():
            if getattr(self, name):
                raise ValueError(
                    f"{flag(name)} is for the benchmark, which --input-file skips; drop one"
                )
        return self


class Execution(BaseModel):
    """How a study runs and is drawn. These change no result."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    output_dir: Path | None = None
    resume: Path | None = None
    jobs: int | None = Field(None, ge=1, le=limits.MAX_JOBS)
    scheduler: str | None = None
    timeout: float = Field(60.0, gt=0)
    charts: bool = True
    figure_size: Literal["ieee-1", "ieee-2", "acm-1", "acm-2"] = "ieee-2"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def validated(options: type[Options], given: Mapping[str, Any]) -> Options:
    for name in given.keys() - options.model_fields.keys():
        known = [*Settings.model_fields, *Execution.model_fields]
        raise InputError(f"unknown option {name!r}{did_you_mean(name, known)}")
    try:
        return options(**given)
    except ValidationError as error:
        name, cause = first_problem(error)
        raise InputError(f"{flag(name)} {cause}" if name else cause) from error


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], Execution]:
    """The settings that were given, and the execution."""
    given = {name: value for name, value in options.items() if value not in (None, [], ())}
    execution = {name: given.pop(name) for name in Execution.model_fields if name in given}
    return given, validated(Execution, execution)
