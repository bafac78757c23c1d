"""The signs that go wherever a number goes, and the footnotes that explain them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core.declarations import EXTRAPOLATED_SHARE, LOST, ChainDeclaration, Metric
from pqcinblock.core.results import Results

SIGNS = EXTRAPOLATED, FALLBACK, FAILING, NO_FIT, SPANNED, MISSED = "*", "†", "‡", "§", "¶", "#"


def _where(rows: pd.DataFrame, chosen: pd.DataFrame, place: Sequence[str]) -> "pd.Series[bool]":
    """Which rows are at the same variant and point as a chosen one."""

    def places(table: pd.DataFrame) -> list[tuple[str, ...]]:
        columns = (table[name].map(_spelled) for name in place)
        return list(zip(*columns, strict=True))

    wanted = set() if chosen.empty else set(places(chosen))
    return pd.Series([each in wanted for each in places(rows)], index=rows.index, dtype=bool)


def _spelled(value: object) -> str:
    """One spelling for 4 and 4.0: a column's type depends on the other rows of its table."""
    return repr(float(value)) if isinstance(value, int) else repr(value)


def _sign(is_marked: "pd.Series[bool]", sign: str) -> "pd.Series[str]":
    return pd.Series(np.where(is_marked, sign, ""), index=is_marked.index, dtype=str)


def has_fallback(rows: pd.DataFrame) -> "pd.Series[bool]":
    if "fallback" not in rows:
        return pd.Series(False, index=rows.index)
    return rows["fallback"].fillna("") != ""


def with_marks(rows: pd.DataFrame) -> pd.DataFrame:
    """For a question's own table. `row_mark` is for all of a row's numbers."""
    is_lost = rows[LOST] > 0 if LOST in rows else pd.Series(False, index=rows.index)
    is_fallback = has_fallback(rows)
    row_mark = _sign(is_fallback, FALLBACK) + _sign(is_lost, NO_FIT)
    return rows.assign(is_fallback=is_fallback, is_lost=is_lost, mark="", row_mark=row_mark)


def _misses_check(metric: Metric, values: Mapping[str, object]) -> bool:
    check = metric.missed_check
    return check is not None and all(values.get(key) == value for key, value in check.when)


def means_with_marks(
    rows: pd.DataFrame,
    capacities: pd.DataFrame,
    declaration: ChainDeclaration,
    values: Mapping[str, object],
    keys: Sequence[str],
) -> pd.DataFrame:
    """For a table of means, whose points are named by `keys`. `mark` is for one number.

    `values` are the scenario's, which a point's own replace.
    """
    place, metrics, means = ["variant", *keys], rows["metric"], rows["mean"]
    declared = {name: declaration.metric(name) for name in metrics.unique()}
    limits = metrics.map({name: metric.fails_above for name, metric in declared.items()})
    is_failing = _where(rows, rows[means > limits.astype(float)], place)
    sources = metrics.map({name: metric.extrapolated_by for name, metric in declared.items()})
    beyond = rows[metrics.isin(set(sources)) & (means > EXTRAPOLATED_SHARE)]
    is_extrapolated = (sources != "") & _where(rows, beyond, place)
    is_fallback = _where(rows, capacities[has_fallback(capacities)], place)
    is_lost = _where(rows, rows[(metrics == LOST) & (means > 0)], place)
    row_mark = _sign(is_fallback, FALLBACK) + _sign(is_failing, FAILING) + _sign(is_lost, NO_FIT)
    spans = metrics.map({name: bool(metric.spans_key) for name, metric in declared.items()})
    is_spanned = spans & (rows["range_low"] < rows["range_high"])
    swept = {key: key.removeprefix(f"{declaration.chain}.") for key in keys}
    points: list[dict[Any, Any]] = rows[["metric", *keys]].rename(columns=swept).to_dict("records")
    misses = [_misses_check(declared[point["metric"]], {**values, **point}) for point in points]
    mark = _sign(is_extrapolated, EXTRAPOLATED) + _sign(is_spanned, SPANNED)
    mark += _sign(pd.Series(misses, index=rows.index, dtype=bool), MISSED)
    return rows.assign(is_fallback=is_fallback, is_lost=is_lost, mark=mark, row_mark=row_mark)


def _causes(results: Results, shown: Collection[tuple[str, str]]) -> Iterator[str]:
    for table in results.tables.values():
        for row in table[has_fallback(table)].to_dict("records"):
            if (row["chain"], row["variant"]) in shown or ("", row["variant"]) in shown:
                yield row["fallback"]


def footnotes(results: Results, signs: str, shown: Collection[tuple[str, str]]) -> list[str]:
    """`shown` are the chains and variants that the signs stand beside. A chain may be empty."""
    notes = []
    if EXTRAPOLATED in signs:
        notes.append(f"{EXTRAPOLATED} Blocks larger than any whose propagation was measured.")
    if FALLBACK in signs:
        notes += [f"{FALLBACK} {cause}." for cause in dict.fromkeys(_causes(results, shown))]
    if FAILING in signs:
        notes.append(f"{FAILING} The chain does not work: blocks are late, lost or unproven.")
    if NO_FIT in signs:
        notes.append(f"{NO_FIT} The scheme's own transactions fit no block, and are lost.")
    if SPANNED in signs:
        notes.append(
            f"{SPANNED} From published elasticities, which set no bound once capacity halves."
        )
    if MISSED in signs:
        notes.append(f"{MISSED} The model misses a published check of this figure by over 30 %.")
    return notes


def key_notes(results: Results, keys: Collection[str]) -> list[str]:
    """What must be said wherever these scenario keys are shown."""
    notes = [chain.key_note(key) for chain in results.manifest.chains for key in keys]
    return list(dict.fromkeys(note.text for note in notes if note))
