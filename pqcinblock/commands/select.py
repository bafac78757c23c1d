"""`pqcinblock select`: which schemes meet a set of requirements, and why the others do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from pqcinblock.commands.common.command import Command, Outcome
from pqcinblock.commands.common.saved import load_studies
from pqcinblock.config.options import Several, argument, option
from pqcinblock.config.rules import NUMBER_FIELDS, TEXT_FIELDS, Requirement, parse_rule
from pqcinblock.core.declarations import (
    AGAINST_TODAY,
    CAPACITY_TABLE,
    LOST,
    NOT_COVERED,
    point_keys,
)
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.records import Reporter
from pqcinblock.core.results import Results
from pqcinblock.datasets.standing import standing_of
from pqcinblock.plugin import TODAY
from pqcinblock.results.files import as_csv
from pqcinblock.visualizer.report.findings import incompleteness
from pqcinblock.visualizer.schemes import schemes_of
from pqcinblock.visualizer.wording import setting


@dataclass(frozen=True)
class Lacking:
    """In place of a value that there is not."""

    reason: str


class Select(Command):
    """List the schemes that meet requirements, and why the others fail."""

    name = "select"

    folder: Path = argument(..., "DIR", "A results folder.")
    require: Several[str] = option(
        ..., "RULE...", "Such as 'level>=3', standardised or 'stale_rate<0.5%'."
    )
    csv: bool = option(False, None, "Print CSV.")

    def run(self, reporter: Reporter) -> Outcome:
        studies = load_studies([self.folder])
        table, warnings = selection(studies, self.require), list(incompleteness(studies[0]))
        if self.csv:
            return Outcome(verbatim=as_csv(table), errors=warnings)
        table["variant"] = table["variant"].map(schemes_of(studies[0])["label"])
        passing = table["variant"][table["passes"]]
        lines = [f"Pass ({len(passing)} of {len(table)}): {', '.join(passing) or 'none'}"]
        for row in table[~table["passes"]].to_dict("records"):
            lines.append(f"{row['variant']} fails: {row['reasons']}")
        return Outcome(lines=lines, errors=warnings)


def _metrics(results: Results) -> pd.DataFrame:
    """Means and ratios to today, from the mainnet scenarios if the study has any."""
    ratios = results.table("simulator/against-today").rename(columns={"ratio": "mean"})
    if not ratios.empty:
        ratios = ratios.assign(metric=ratios["metric"] + AGAINST_TODAY)
    table = pd.concat([results.simulation, results.table("sweep"), ratios], ignore_index=True)
    mainnet = [scenario.name for scenario in results.manifest.capacity_scenarios]
    if table.empty:
        return pd.DataFrame(columns=["chain", "scenario", "variant", "metric", "mean", "n"])
    return table[table["scenario"].isin(mainnet)] if mainnet else table


def _place(row: dict[Any, Any]) -> str:
    """The columns after `n` name a point of a sweep, or a value that break-even found."""
    point = {key: row[key] for key in point_keys(row) if pd.notna(row[key])}
    if point.keys() == {"key", "value"}:
        point = {point["key"]: point["value"]}
    at = ", ".join(f"{key} = {setting(value)}" for key, value in point.items())
    return f" on {row['chain']} {row['scenario']}" + (f" at {at}" if at else "")


def _values(results: Results, requirement: Requirement) -> Iterator[tuple[str, str, Any]]:
    """Each (variant, where, value) that the requirement is about."""
    if requirement.field in (*TEXT_FIELDS, *NUMBER_FIELDS):
        for row in results.table("schemes").to_dict("records"):
            standing = standing_of(row["variant"], row["public_key_bytes"])
            if requirement.field == "level" and standing.security_bits:
                attack = f" by an attack of about {standing.security_bits} bits"
                yield row["variant"], attack, standing.level(row["level"])
            else:
                yield row["variant"], "", row[requirement.field]
        return
    metrics = _metrics(results)
    chain, metric = requirement.chain, requirement.metric
    rows = metrics[(metrics["metric"] == metric) & ((metrics["chain"] == chain) | (not chain))]
    if rows.empty:
        hint = did_you_mean(metric, [*metrics["metric"], *TEXT_FIELDS, *NUMBER_FIELDS])
        raise InputError(
            f"--require {requirement.text!r}: these results have no {requirement.field!r}{hint}"
        )
    lacking = {
        (variant, where): why
        for variant, where, why in _without_figures(results, metrics, requirement)
    }
    yield from ((variant, where, Lacking(why)) for (variant, where), why in lacking.items())
    for row in rows.to_dict("records"):
        if (row["variant"], _place(row)) not in lacking:
            yield row["variant"], _place(row), row["mean"]


def _without_figures(
    results: Results, metrics: pd.DataFrame, requirement: Requirement
) -> Iterator[tuple[str, str, str]]:
    """Each (variant, where, why) at which a metric cannot be shown to hold."""

    def is_asked(row: dict[Any, Any]) -> bool:
        has = results.manifest.declaration(row["chain"], row["scenario"]).has
        is_declared = has(requirement.metric) or has(requirement.metric.removesuffix(AGAINST_TODAY))
        return is_declared and requirement.chain in ("", row["chain"])

    if requirement.metric != LOST:  # Its figures are those of the other transactions.
        lost = metrics[(metrics["metric"] == LOST) & (metrics["mean"] > 0)].to_dict("records")
        yield from ((r["variant"], _place(r), "it fits no block") for r in lost if is_asked(r))
    for row in results.table(CAPACITY_TABLE).to_dict("records"):
        if not row.get("covered", True) and is_asked(row):
            yield row["variant"], f" on {row['chain']} {row['scenario']}", f"it is {NOT_COVERED}"
    is_ratio = requirement.metric.endswith(AGAINST_TODAY)
    for row in results.table("missing").to_dict("records"):
        if pd.notna(row["chain"]) and row["chain"] and is_asked(row):
            is_for_all = is_ratio and row["variant"] == TODAY
            for variant in results.table("schemes")["variant"] if is_for_all else [row["variant"]]:
                yield variant, f" on {row['chain']} {row['scenario']}", "its results are missing"


def selection(studies: Sequence[Results], requirements: Sequence[str]) -> pd.DataFrame:
    results, *others = studies
    if others:
        raise InputError("select takes one study, and this folder merges several")
    if results.table("schemes").empty:
        raise InputError(f"{results.name} holds no signature schemes to select from")
    reasons: dict[str, list[str]] = {variant: [] for variant in results.table("schemes")["variant"]}
    for requirement in (parse_rule(text, "--require") for text in requirements):
        values = [entry for entry in _values(results, requirement) if not pd.isna(entry[2])]
        for variant in reasons.keys() - {variant for variant, _, _ in values}:
            reasons[variant].append(f"{requirement.field} is not known")
        for variant, where, value in values:
            comparable = value.casefold() if isinstance(value, str) else value
            if variant in reasons and isinstance(value, Lacking):
                reasons[variant].append(value.reason + where)
            elif variant in reasons and not requirement.holds(comparable):
                shown = _shown(value, requirement)
                reasons[variant].append(
                    f"{requirement.field} is {shown}{where}, against {requirement.text}"
                )
    notes = results.table("schemes").get("security_note", [""] * len(reasons))
    rows = [
        {"variant": variant, "passes": not why, "reasons": "; ".join(why), "security_note": note}
        for (variant, why), note in zip(reasons.items(), notes, strict=True)
    ]
    return pd.DataFrame(rows).sort_values(
        "passes", ascending=False, kind="stable", ignore_index=True
    )


def _shown(value: float | str, requirement: Requirement) -> str:
    if isinstance(value, str):
        return value
    return f"{value * 100:.3g} %" if requirement.text.strip().endswith("%") else f"{value:.5g}"
