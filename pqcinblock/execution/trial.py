"""What a worker is asked to run on an engine, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.design import Design
from pqcinblock.chains.figures import Row
from pqcinblock.chains.keyring import Signed
from pqcinblock.core.records import Scheme

NOT_EXECUTED = "not executed"


class Chosen(NamedTuple):
    """One transaction to price or to build."""

    chain: str
    name: str
    counts: Any
    is_real: bool = False
    """Whether it was read from its bytes, as opposed to described."""


@dataclass(frozen=True)
class Trial:
    conditions: Conditions[Any, Any]
    scratch: Path
    """The parent removes it, however the worker ends."""
    fork: str = ""
    """go-ethereum's name for the scenario's prices; empty if it has no fork with them."""
    scheme: Scheme = None
    txs: Sequence[Chosen] = ()
    verifier: bytes = b""
    """The code that creates a user's own."""
    is_of_blocks: bool = False
    others: Sequence[Scheme] = ()
    """For whole blocks: the schemes to fill them with."""


@dataclass
class Found:
    rows: list[Row] = field(default_factory=list)
    vectors: list[Row] = field(default_factory=list)
    node: dict[str, float] = field(default_factory=dict)
    """The fitted values of the scenario's `node` keys."""
    notes: list[str] = field(default_factory=list)


def not_executed(reason: str) -> Row:
    return {"engine": NOT_EXECUTED, "checked": f"{NOT_EXECUTED}: {reason}"}


def why_not_executed(*designs: Design) -> str:
    return next(filter(None, (design.why_not_executed for design in designs)), "")


def vector(raw: bytes, signed: Sequence[Signed], parts: dict[str, int]) -> Row:
    """The first signature stands at the top, and all of them in `signatures`."""
    signatures = [{name: data.hex() for name, data in each._asdict().items()} for each in signed]
    return {"raw": raw.hex(), **signatures[0], "parts": parts, "signatures": signatures}
