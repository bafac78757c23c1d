"""Which schemes meet a set of requirements, and why each of the others does not."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pqcinblock.errors import InputError, did_you_mean
from pqcinblock.loaded import Results
from pqcinblock.plugin import STATUSES

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
SYNONYMS = {"≥": ">=", "≤": "<=", "==": "=", "standardized": "standardised"}
TEXT_FIELDS = ("status", "family", "origin")
NUMBER_FIELDS = ("level", "public_key_bytes", "signature_bytes", "sign_ms")
AGAINST_TODAY = "_vs_today"


@dataclass(frozen=True)
class Requirement:
    text: str
    field: str
    comparison: str
    limit: float | str


def parse(text: str) -> Requirement:
    plain = text.strip().casefold()
    for written, meant in SYNONYMS.items():
        plain = plain.replace(written, meant)
    plain = f"status={plain}" if plain in STATUSES else plain
    if not (match := re.fullmatch(rf"([\w.]+)\s*({'|'.join(COMPARISONS)})\s*(.+)", plain)):
        raise InputError(
            f"--require {text!r}: write it like level>=3, stale_rate<0.5% or standardised"
        )
    field, comparison, limit = match.groups()
    if field in TEXT_FIELDS:
        return Requirement(text, field, comparison, limit)
    try:
        number = float(limit.removesuffix("%")) / (100 if limit.endswith("%") else 1)
    except ValueError:
        raise InputError(f"--require {text!r}: {limit!r} is not a number") from None
    return Requirement(text, field, comparison, number)


def _metrics(results: Results) -> pd.DataFrame:
    """Means and ratios to today, from the mainnet scenarios if the study has any."""
    ratios = results.table("simulator/against-today").rename(columns={"ratio": "mean"})
    if not ratios.empty:
        ratios = ratios.assign(metric=ratios["metric"] + AGAINST_TODAY)
    table = pd.concat([results.simulation, ratios], ignore_index=True)
    mainnet = [scenario.name for scenario in results.typed_manifest.capacity_scenarios]
    if table.empty:
        return pd.DataFrame(columns=["chain", "scenario", "variant", "metric", "mean"])
    return table[table["scenario"].isin(mainnet)] if mainnet else table


def _values(results: Results, requirement: Requirement) -> Iterator[tuple[str, str, Any]]:
    """Each (variant, where, value) that the requirement is about."""
    if requirement.field in (*TEXT_FIELDS, *NUMBER_FIELDS):
        schemes = results.table("schemes")
        yield from (
            (v, "", value)
            for v, value in zip(schemes["variant"], schemes[requirement.field], strict=True)
        )
        return
    metrics = _metrics(results)
    chain, _, metric = requirement.field.rpartition(".")
    rows = metrics[(metrics["metric"] == metric) & ((metrics["chain"] == chain) | (not chain))]
    if rows.empty:
        hint = did_you_mean(metric, [*metrics["metric"], *TEXT_FIELDS, *NUMBER_FIELDS])
        raise InputError(
            f"--require {requirement.text!r}: these results have no {requirement.field!r}{hint}"
        )
    for row in rows.to_dict("records"):
        yield row["variant"], f" on {row['chain']} {row['scenario']}", row["mean"]


def select(studies: Sequence[Results], requirements: Sequence[str]) -> pd.DataFrame:
    results, *others = studies
    if others:
        raise InputError("select takes one study, and this folder merges several")
    if results.typed_manifest.kind != "study" or results.table("schemes").empty:
        raise InputError(f"{results.name} is not a study of signature schemes; select needs one")
    reasons: dict[str, list[str]] = {variant: [] for variant in results.table("schemes")["variant"]}
    for requirement in map(parse, requirements):
        values = [entry for entry in _values(results, requirement) if not pd.isna(entry[2])]
        for variant in reasons.keys() - {variant for variant, _, _ in values}:
            reasons[variant].append(f"{requirement.field} is not known")
        for variant, where, value in values:
            comparable = value.casefold() if isinstance(value, str) else value
            if variant in reasons and not COMPARISONS[requirement.comparison](
                comparable, requirement.limit
            ):
                shown = _shown(value, requirement)
                reasons[variant].append(
                    f"{requirement.field} is {shown}{where}, against {requirement.text}"
                )
    rows = [
        {"variant": v, "passes": not why, "reasons": "; ".join(why)} for v, why in reasons.items()
    ]
    return pd.DataFrame(rows).sort_values(
        "passes", ascending=False, kind="stable", ignore_index=True
    )


def _shown(value: float | str, requirement: Requirement) -> str:
    if isinstance(value, str):
        return value
    return f"{value * 100:.3g} %" if requirement.text.strip().endswith("%") else f"{value:.5g}"
