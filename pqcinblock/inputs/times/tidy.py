"""The one tidy table that every source of times becomes, and the profiles that follow from it.

A row is one time of one operation. `kind` says whether it is a sample, a mean, or an average that a
harness may repeat. A column that is not in `COLUMNS` describes what was timed, such as the machine.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from pqcinblock.core.errors import InputError
from pqcinblock.core.names import listed
from pqcinblock.core.records import Origin, SignatureProfile, Timing
from pqcinblock.datasets.profiles import canonical_name, complete
from pqcinblock.inputs.times.durations import Notice
from pqcinblock.plugin import check_name

NUMBERS = ["ms", "std_ms", "public_key", "signature", "level"]
COLUMNS = ["scheme", "operation", "kind", "line", "message", "family", "note", *NUMBERS]
SAMPLE, MEAN, AVERAGE = "sample", "mean", "average"
FEW_SAMPLES = 10


def profiles_of(
    parts: list[pd.DataFrame], path: Path, notice: Notice, origin: Origin
) -> list[SignatureProfile]:
    tidy = pd.concat(parts, ignore_index=True)
    tidy = tidy.reindex(columns=list(dict.fromkeys([*COLUMNS, *tidy.columns])))
    texts = tidy.columns.difference(NUMBERS)
    tidy[texts] = tidy[texts].astype(object).fillna("")
    reader, profiles, unused = _Profiles(path, notice, origin), [], []
    for _, rows in tidy.groupby(reader.names(tidy).str.casefold(), sort=False):
        for name, own in reader.kept_apart(canonical_name(rows["scheme"].iloc[0]), rows):
            if profile := reader.profile(name, own):
                profiles.append(profile)
            else:
                unused.append(f"{name} (line {own['line'].iloc[0]})")
    if not profiles:
        raise InputError(f"{path}: {listed(unused)} has no verification time")
    if unused:
        notice(f"{path}: {', '.join(unused)} has no verification time, and is left out.")
    return profiles


class _Profiles:
    def __init__(self, path: Path, notice: Notice, origin: Origin) -> None:
        self.path, self.notice = path, notice
        self.origin: Origin = origin

    def _error(self, row: Any, cause: str) -> InputError:
        return InputError(f"{self.path}, line {row['line']}: {cause}")

    def names(self, tidy: pd.DataFrame) -> "pd.Series[str]":
        for row in tidy.drop_duplicates("scheme").to_dict("records"):
            try:
                check_name(row["scheme"])
            except ValueError as error:
                raise self._error(row, str(error)) from error
        return tidy["scheme"].map({name: canonical_name(name) for name in tidy["scheme"].unique()})

    def kept_apart(self, name: str, rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
        """As in a study: the first message size counts, and rivals become `name@rival`."""
        if rows["message"].nunique() > 1:
            self.notice(f"{self.path}: only the first message size of {name} is used.")
            rows = rows[rows["message"] == rows["message"].iloc[0]]
        verifying = rows[(rows["operation"] == "verify") & rows["ms"].notna()]
        telling: list[str] = []
        for column in (*rows.columns[len(COLUMNS) :], "level", "public_key"):
            if _count(verifying, [*telling, column]) > _count(verifying, telling):
                telling.append(column)
        if not telling:
            return [(name, rows)]
        groups = rows.groupby(telling, sort=False, dropna=False)
        return [
            (f"{name}@{' '.join(map(_label, telling, key))}".strip("@ "), g) for key, g in groups
        ]

    def profile(self, name: str, rows: pd.DataFrame) -> SignatureProfile | None:
        if (verify := self._timing(name, rows[rows["operation"] == "verify"])) is None:
            return None
        first, means = rows.iloc[0], rows[["public_key", "signature", "level"]].mean()
        key_bytes, signature_bytes, level = (None if pd.isna(m) else float(m) for m in means)
        sign = self._timing(name, rows[rows["operation"] == "sign"])
        profile = SignatureProfile(
            *(name, verify, sign, key_bytes, signature_bytes),
            family=first["family"],
            level=int(level) if level else None,
            origin=self.origin,
            note=first["note"],
        )
        if self.origin == "unmeasured" and not complete(profile).has_sizes:
            raise self._error(first, f"{name} needs public_key_bytes and signature_bytes")
        return complete(profile)

    def _timing(self, name: str, rows: pd.DataFrame) -> Timing | None:
        if (timed := rows[rows["ms"].notna()]).empty:
            return None
        first, kinds = timed.iloc[0], set(timed["kind"])
        if first["operation"] == "verify" and len(timed) < len(rows):
            empty = rows[rows["ms"].isna()].iloc[0]
            raise self._error(empty, f"the verification time of {name} is empty")
        if kinds == {SAMPLE}:
            if first["operation"] == "verify" and 1 < len(timed) < FEW_SAMPLES:
                self.notice(f"{self.path}: the few rows of {name} are taken as its samples.")
            return Timing.from_samples(timed["ms"].to_numpy(float))
        if kinds == {AVERAGE}:  # Their spread is not that of single calls, so it is not kept.
            return Timing(float(timed["ms"].mean()))
        if len(others := timed.drop_duplicates(["ms", "std_ms", "signature"])) > 1:
            cause = f"{name} is also on line {first['line']}, with other values; keep one"
            raise self._error(others.iloc[1], f"{cause}, or add a column that tells them apart")
        return Timing(float(first["ms"]), float(timed["std_ms"].fillna(0).iloc[0]))


def _count(rows: pd.DataFrame, columns: list[str]) -> int:
    return len(rows.drop_duplicates(columns)) if columns else min(1, len(rows))


def _label(column: str, value: Any) -> str:
    if column in NUMBERS:
        return "" if pd.isna(value) else f"{column.replace('_', ' ')} {value:g}"
    return str(value)
