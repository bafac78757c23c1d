"""Timing tables: the original's summary and raw CSVs, our own summary, and scheme lists."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pqcinblock.datasets.profiles import canonical_name, complete
from pqcinblock.inputs.table import Table, column_key, parse_table
from pqcinblock.limits import MAX_SIZE_BYTES, MAX_TIME_MS
from pqcinblock.plugin import check_name
from pqcinblock.records import Floats, Origin, SignatureProfile, Timing

MS_PER_UNIT = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3, "sec": 1e3, "seconds": 1e3}
MS_PER_UNIT |= {"nanoseconds": 1e-6, "microseconds": 1e-3, "milliseconds": 1.0}
BYTES_PER_UNIT = {"b": 1.0, "bytes": 1.0, "bits": 0.125, "kb": 1e3, "kib": 1024.0}
NAME_COLUMNS = ("variant", "name", "scheme")
FOOTERS = ("total", "totals", "grand_total", "sum", "soma", "average", "mean", "média")
SIZE_STEMS = {
    "public_key": "(?:mean_?)?public_?key(?:_?size)?",
    "signature": "(?:mean_?)?(?:sig_?size|signature(?:_?size)?)",
}
EXPECTED = "the columns variant and mean_verify (or verify, for raw samples)"
# No published machine takes this long for its fastest scheme, but every simulated block does.
SUSPECT_MS = 1.0

Notice = Callable[[str], None]


def _is_header(columns: list[str]) -> bool:
    has_values = any(re.search("verify|^operation$|^metric$", name) for name in columns)
    return has_values and any(name in columns for name in NAME_COLUMNS)


def parse_timings(
    data: bytes, path: Path, notice: Notice, origin: Origin = "imported"
) -> list[SignatureProfile]:
    table = parse_table(data, path, _is_header, EXPECTED)
    if path.name.casefold().startswith("blocksim-model") or any(
        re.search("^metric$|artifacts", column) for column in table.columns
    ):
        raise table.header_error(
            "this is a simulator's output (times per block); give the benchmark's "
            "time-evaluation file or the results folder"
        )
    if table.titles:
        notice(f"{path}: the header is on line {table.header_line}; the text above it is skipped.")
    profiles = _Reader(table, origin, notice).profiles()
    if len(table.columns) <= 3 and min(p.verify.mean_ms for p in profiles) > SUSPECT_MS:
        notice(f"{path}: every time is over 1 ms. They must be per signature, not per block.")
    return profiles


class _Reader:
    def __init__(self, table: Table, origin: Origin, notice: Notice) -> None:
        self.table, self.notice = table, notice
        self.origin: Origin = origin
        self.texts = {
            name: table.texts(name) for name in ("family", "algorithm", "note", "operation")
        }
        self.levels = table.numbers("level", 5) if "level" in table.columns else None
        self.sizes = {
            name: self._values(stem, BYTES_PER_UNIT, MAX_SIZE_BYTES)
            for name, stem in SIZE_STEMS.items()
        }
        self.is_long = "operation" in table.columns
        self.is_summary = self.is_long or self._column(_stem("mean", "verify")) is not None
        if not self.is_summary and "signature_bytes" in table.columns:  # A list of schemes.
            self.origin = "unmeasured"
        self.times = {operation: self._times(operation) for operation in ("sign", "verify")}
        if self.times["verify"][0] is None:
            units = ", ".join(list(MS_PER_UNIT)[:4])
            raise table.header_error(f"expected {EXPECTED}; a unit may follow ({units})")

    def _column(self, stem: str, units: dict[str, float] = MS_PER_UNIT) -> tuple[str, str] | None:
        """The column with this stem, and the unit that its heading gives, if any."""
        pattern = re.compile(rf"(?:{stem})(?:_time)?(?:_(?:in_)?({'|'.join(units)}))?")
        found = [match for name in self.table.columns if (match := pattern.fullmatch(name))]
        if len(found) > 1:
            raise self.table.header_error(f"{found[0][0]} and {found[1][0]} say the same; keep one")
        return (found[0][0], found[0][1] or "") if found else None

    def _values(self, stem: str, units: dict[str, float], maximum: float) -> Floats | None:
        if (found := self._column(stem, units)) is None:
            return None
        scale = units.get(found[1], 1.0)
        values = self.table.numbers(found[0], maximum / scale)
        # Dividing keeps 61.5 us the same float as 0.0615 ms more often than multiplying does.
        return values * scale if scale >= 1 else values / round(1 / scale)

    def _times(self, operation: str) -> tuple[Floats | None, Floats | None]:
        """Means and deviations; or, from a raw file, samples and nothing."""
        if not self.is_summary:
            return self._values(operation, MS_PER_UNIT, MAX_TIME_MS), None
        stems = [name if self.is_long else _stem(name, operation) for name in ("mean", "std")]
        mean, deviation = map(self._column, stems)
        if mean and deviation and not deviation[1] and MS_PER_UNIT.get(mean[1], 1) != 1:
            raise self.table.header_error(f"{mean[0]} has a unit but {deviation[0]} has none")
        means, deviations = (self._values(stem, MS_PER_UNIT, MAX_TIME_MS) for stem in stems)
        return means, deviations

    def _rows_by_name(self) -> dict[str, list[int]]:
        table = self.table
        cells = table.texts(next(name for name in NAME_COLUMNS if name in table.columns))
        spellings: dict[str, str] = {}
        names: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            try:
                check_name(cell)
            except ValueError as error:
                raise table.error(cells.index(cell), str(error)) from error
            if column_key(cell) in FOOTERS:
                raise table.error(
                    cells.index(cell), f"{cell!r} is a summary of the rows; remove it"
                )
            name = canonical_name(cell)
            names[cell] = spellings.setdefault(name.casefold(), name)
        rows = defaultdict(list)
        for row, cell in enumerate(cells):
            rows[names[cell]].append(row)
        return self._split_by_provider(rows) if self.is_long else rows

    def _split_by_provider(self, rows_by_name: dict[str, list[int]]) -> dict[str, list[int]]:
        """As in a study: the first message size counts, and rival providers get their names."""
        providers, messages = self.table.texts("provider"), self.table.texts("message_bytes")
        split = defaultdict(list)
        for name, rows in rows_by_name.items():
            has_rivals = len({providers[row] for row in rows}) > 1
            for row in (row for row in rows if messages[row] == messages[rows[0]]):
                split[f"{name}@{providers[row]}" if has_rivals else name].append(row)
        if len(set(messages)) > 1:
            self.notice(f"{self.table.path}: each variant's first message size is used.")
        return split

    def profiles(self) -> list[SignatureProfile]:
        return [self._profile(name, rows) for name, rows in self._rows_by_name().items()]

    def _profile(self, name: str, rows: list[int]) -> SignatureProfile:
        verify = self._timing(name, "verify", rows)
        if verify is None:
            raise self.table.error(rows[0], f"{name} has no verification time")
        first = rows[0]
        level = math.nan if self.levels is None else float(self.levels[first])
        if not math.isnan(level) and level not in range(1, 6):
            raise self.table.error(first, f"level must be 1 to 5, not {level:g}")
        key_bytes, signature_bytes = (self._size(name, size, rows) for size in SIZE_STEMS)
        if self.origin == "unmeasured" and None in (key_bytes, signature_bytes):
            raise self.table.error(first, f"{name} needs public_key_bytes and signature_bytes")
        profile = SignatureProfile(
            name=name,
            verify=verify,
            sign=self._timing(name, "sign", rows),
            public_key_bytes=key_bytes,
            signature_bytes=signature_bytes,
            family=self.texts["family"][first] or self.texts["algorithm"][first],
            level=None if math.isnan(level) else int(level),
            origin=self.origin,
            note=self.texts["note"][first],
        )
        return complete(profile)

    def _timing(self, name: str, operation: str, rows: list[int]) -> Timing | None:
        values, deviations = self.times[operation]
        if self.is_long:
            rows = [row for row in rows if self.texts["operation"][row].casefold() == operation]
        if values is None or not rows:
            return None
        chosen = values[rows]
        if operation == "verify" and np.isnan(chosen).any():
            row = rows[int(np.isnan(chosen).argmax())]
            raise self.table.error(row, f"the verification time of {name} is empty")
        if np.isnan(chosen).all():
            return None
        if not self.is_summary and self.origin != "unmeasured":
            return Timing.from_samples(chosen[~np.isnan(chosen)])
        deviation = 0.0 if deviations is None else self._only(name, deviations, rows)
        if math.isnan(deviation):
            self.notice(f"{self.table.path}: {name} has no deviation for {operation}; 0 is used.")
        return Timing(self._only(name, values, rows), 0.0 if math.isnan(deviation) else deviation)

    def _size(self, name: str, size: str, rows: list[int]) -> float | None:
        values = self.sizes[size]
        if values is None or np.isnan(values[rows]).all():
            return None
        if self.is_long or (not self.is_summary and self.origin != "unmeasured"):
            return float(np.nanmean(values[rows]))
        return self._only(name, values, rows)

    def _only(self, name: str, values: Floats, rows: list[int]) -> float:
        for row in rows[1:]:
            if not np.array_equal(values[row], values[rows[0]], equal_nan=True):
                cause = f"{name} is also on line {self.table.lines[rows[0]]}, with other values"
                raise self.table.error(row, f"{cause}; keep one, or rename one")
        return float(values[rows[0]])


def _stem(moment: str, operation: str) -> str:
    return f"{moment}_?{operation}|{operation}_?{moment}"
