"""The rows and columns that several questions' tables share."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.pipeline.question import AnyChain, Rows
from pqcinblock.plugin import CLASSICAL, TODAY


def identity(chain: AnyChain, variant: str) -> dict[str, Any]:
    """The columns that begin a row."""
    return {"chain": chain.scenario.chain, "scenario": chain.scenario.name, "variant": variant}


def rows_by_variant(
    chain: AnyChain,
    schemes: Sequence[SignatureProfile],
    rows_of: Callable[[AnyChain, Scheme], Rows],
) -> Rows:
    """For `today`, for `classical` if its rows differ, and for each scheme that is covered."""
    subjects = [subject for subject in chain.subjects(schemes) if chain.covers(subject.scheme)]
    found = {name: rows_of(under, scheme) for name, under, scheme in subjects}
    if json.dumps(found.get(CLASSICAL)) == json.dumps(found[TODAY]):
        del found[CLASSICAL]
    return [
        identity(chain, name) | row | {"fallback": chain.fallback(scheme)}
        for name, _, scheme in subjects
        for row in found.get(name, [])
    ]


def in_order(columns: Sequence[str], rows: Rows) -> Rows:
    """Every row has these columns, and has them first."""
    return [dict.fromkeys(columns) | row for row in rows]


def range_columns(ends: tuple[float, float], prefix: str = "") -> dict[str, float]:
    return {f"{prefix}range_low": ends[0], f"{prefix}range_high": ends[1]}


def kept_shares(chain: AnyChain, scheme: Scheme) -> dict[str, float]:
    """They are 0 if the scheme's own transactions are lost: what is left is then the others'."""
    capacity = chain.capacity(scheme)
    own_tx_per_s = 0.0 if capacity.lost_share else capacity.tx_per_s
    return {
        "share_of_today": own_tx_per_s / (chain.today.capacity(None).tx_per_s or math.nan),
        "share_of_classical": own_tx_per_s / (chain.capacity(None).tx_per_s or math.nan),
    }
