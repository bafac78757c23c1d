"""Timing tables: the original's summary and raw CSVs, our own summary, and scheme lists."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np

from pqcinblock.core.errors import InputError, shorten
from pqcinblock.core.limits import MAX_SIZE_BYTES, MAX_TIME_MS
from pqcinblock.core.names import listed
from pqcinblock.core.records import Floats, Origin, SignatureProfile, Timing
from pqcinblock.datasets.profiles import canonical_name, complete
from pqcinblock.inputs.discovery import format_of
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.table import Table, column_key
from pqcinblock.inputs.text import not_text
from pqcinblock.inputs.times import formats
from pqcinblock.inputs.times.benchmarks import as_table
from pqcinblock.inputs.times.durations import NEEDS_CLOCK, Reading, question_times
from pqcinblock.inputs.times.headings import BYTES_PER_UNIT, MS_PER_UNIT, RATE, Heading, meaning
from pqcinblock.plugin import check_name

NAME_COLUMNS = ("variant", "name", "scheme", "algorithm")
PARAMETER_COLUMNS = ("parameterset", "parameter_set", "parameters")
LEVEL_COLUMNS = ("level", "security_level", "nist_level")
# Rows that differ in one of these are different things, never samples of one.
PROVIDER_COLUMNS = (
    *("provider", "implementation", "impl", "library", "backend", "version", "compiler"),
    *("machine", "host", "cpu", "platform", "device"),
)
# Ours and the original's, which change no profile.
UNUSED_COLUMNS = ("n", "cv", "outliers", "rounds", "capped", "signing", "status", "origin")
KNOWN_COLUMNS = {
    *(*NAME_COLUMNS, *PARAMETER_COLUMNS, *LEVEL_COLUMNS, *PROVIDER_COLUMNS, *UNUSED_COLUMNS),
    *("family", "note", "operation", "message_bytes", "iters", "iterations", ""),
}
EXPECTED = "the columns variant and mean_verify (or verify, for raw samples)"
FEW_SAMPLES = 10
MALFORMED = (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, RecursionError)


def is_header(columns: list[str]) -> bool:
    has_values = any(re.search("verif|^operation$|^metric$", name) for name in columns)
    return has_values and any(name in columns for name in NAME_COLUMNS)


def parse_timings(
    data: bytes, path: Path, reading: Reading, origin: Origin = "imported"
) -> list[SignatureProfile]:
    table = _table_of(InputFile(path, data), reading)
    if path.name.casefold().startswith("blocksim-model") or any(
        re.search("^metric$|artifacts", column) for column in table.columns
    ):
        raise table.header_error(
            "this is a simulator's output (times per block); give the benchmark's "
            "time-evaluation file or the results folder"
        )
    if table.has_title:
        place = f"the header is on line {table.header_line}"
        reading.notice(f"{path}: {place}; the text above it is skipped.")
    reader = _Reader(table, origin, reading)
    profiles = reader.profiles()
    question_times(profiles, table.path, reading.notice, reader.bare_heading)
    if unread := [name for name in table.columns if name not in reader.understood]:
        reading.notice(
            f"{table.path}: these columns are not understood, or used: {listed(unread)}."
        )
    return profiles


def _table_of(file: InputFile, reading: Reading) -> Table:
    form = format_of(file, formats)
    if form is None:
        if not file.text and not file.is_workbook:
            raise not_text(file.path)
        raise InputError(f"{file.path}, line 1: no header row with {EXPECTED}")
    try:
        content = form.read(file)
        if isinstance(content, Table):
            return content
        benchmarks = list(content)
    except InputError:
        raise
    except (*MALFORMED, csv.Error) as error:
        tool = getattr(form, "TOOL", "a tool")
        raise file.error(f"{tool}'s output is cut short or changed ({shorten(error)})") from error
    return as_table(benchmarks, form.TOOL, file.path, reading)


def _preference(heading: Heading) -> tuple[int, bool]:
    """A time that names its unit, a rate, cycles, and last a bare number; means before medians."""
    kinds = (heading.unit in MS_PER_UNIT, heading.unit == RATE, heading.unit != "", True)
    return kinds.index(True), heading.moment == "median"


class _Reader:
    def __init__(self, table: Table, origin: Origin, reading: Reading) -> None:
        self.table, self.reading = table, reading
        self.origin: Origin = origin
        self.is_long = "operation" in table.columns
        known = {name: meaning(name) for name in table.columns if name not in KNOWN_COLUMNS}
        self.headings = {
            name: heading
            for name, heading in known.items()
            if heading and (heading.subject or self.is_long)
        }
        self.understood = KNOWN_COLUMNS | set(self.headings)
        self.name_column = self._first_of(NAME_COLUMNS)
        families = (name for name in ("family", "algorithm") if name != self.name_column)
        self.families = table.texts(self._first_of(tuple(families)))
        self.notes, self.operations = table.texts("note"), table.texts("operation")
        self.levels = None
        if (level_column := self._first_of(LEVEL_COLUMNS)) in table.columns:
            self.levels = table.numbers(level_column, 5)
        self.sizes = {subject: self._sizes(subject) for subject in ("public_key", "signature")}
        moments = {h.moment for h in self.headings.values() if h.subject == "verify"}
        if not self.is_long and "mean" not in moments and "signature_bytes" in table.columns:
            self.origin = "unmeasured"  # A list of schemes.
        self.is_raw = not self.is_long and moments == {""} and self.origin != "unmeasured"
        self.bare_heading = ""
        self.times = {operation: self._times(operation) for operation in ("sign", "verify")}
        if self.times["verify"][0] is None:
            strange = [name for name in table.columns if name not in self.understood]
            cause = f"{listed(strange)} is not understood; " if strange else ""
            units = ", ".join([*MS_PER_UNIT, RATE, "cycles"])
            raise table.header_error(f"{cause}expected {EXPECTED}; a unit may follow ({units})")

    def _first_of(self, names: tuple[str, ...]) -> str:
        return next((name for name in names if name in self.table.columns), names[0])

    def _columns(self, is_wanted: Callable[[Heading], bool]) -> list[tuple[str, Heading]]:
        """The best first."""
        found = [(name, heading) for name, heading in self.headings.items() if is_wanted(heading)]
        found.sort(key=lambda column: _preference(column[1]))
        for (first, one), (second, other) in pairwise(found):
            if _preference(one) == _preference(other):
                raise self.table.header_error(f"{first} and {second} say the same; keep one")
        return found

    def _sizes(self, subject: str) -> Floats | None:
        for name, heading in self._columns(lambda h: h.subject == subject and h.moment != "std"):
            scale = BYTES_PER_UNIT.get(heading.unit, 1.0)
            return scale * self.table.numbers(name, MAX_SIZE_BYTES / scale)
        return None

    def _times(self, operation: str) -> tuple[Floats | None, Floats | None]:
        """Means and deviations; or, from a raw file, samples and nothing."""
        subject = "" if self.is_long else operation
        means = self._columns(lambda h: h.subject == subject and h.moment != "std")
        deviations = self._columns(lambda h: h.subject == subject and h.moment == "std")
        if not means:
            return None, None
        name, heading = means[0]
        if not heading.unit and operation == "verify":
            self.bare_heading = name
        if heading.moment == "median":
            self.reading.notice(f"{self.table.path}: {name} stands in for the mean.")
        if deviations and heading.unit not in ("", "ms") and not deviations[0][1].unit:
            raise self.table.header_error(f"{name} has a unit but {deviations[0][0]} has none")
        return self._as_ms(means, is_needed=operation == "verify"), self._as_ms(deviations)

    def _as_ms(self, columns: list[tuple[str, Heading]], is_needed: bool = False) -> Floats | None:
        """Where the best column is empty, the next that names its unit fills in."""
        if not columns:
            return None
        times_ms = np.full(len(self.table.rows), np.nan)
        for name, heading in [columns[0], *(each for each in columns[1:] if each[1].unit)]:
            if not np.isnan(times_ms).any():
                break
            values = self.table.numbers(name, math.inf)
            is_used = np.isnan(times_ms) & ~np.isnan(values)
            if is_used.any() and not self.reading.can_convert(heading.unit):
                if is_needed:
                    raise self.table.error(int(is_used.argmax()), f"{name} {NEEDS_CLOCK}")
                self.reading.notice(f"{self.table.path}: {name} {NEEDS_CLOCK}.")
            times_ms[is_used] = self.reading.as_ms(values[is_used], heading.unit)
            if (is_huge := times_ms > MAX_TIME_MS).any():
                cause = f"{name} is above the limit of {MAX_TIME_MS:g} ms"
                raise self.table.error(int(is_huge.argmax()), cause)
        return times_ms

    def _rows_by_name(self) -> dict[str, list[int]]:
        table = self.table
        parts = table.texts(self.name_column), table.texts(self._first_of(PARAMETER_COLUMNS))
        cells = [_full_name(*pair) for pair in zip(*parts, strict=True)]
        table.refuse_summary(cells)
        spellings: dict[str, str] = {}
        names: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            try:
                check_name(cell)
            except ValueError as error:
                raise table.error(cells.index(cell), str(error)) from error
            name = canonical_name(cell)
            names[cell] = spellings.setdefault(name.casefold(), name)
        rows = defaultdict(list)
        for row, cell in enumerate(cells):
            rows[names[cell]].append(row)
        return self._split_by_provider(rows)

    def _split_by_provider(self, rows_by_name: dict[str, list[int]]) -> dict[str, list[int]]:
        """As in a study: the first message size counts, and rival providers get their names."""
        table, messages = self.table, self.table.texts("message_bytes")
        columns = [table.texts(name) for name in PROVIDER_COLUMNS if name in table.columns]
        split = defaultdict(list)
        for name, rows in rows_by_name.items():
            telling = [cells for cells in columns if len({cells[row] for row in rows}) > 1]
            for row in (row for row in rows if messages[row] == messages[rows[0]]):
                provider = " ".join(cells[row] for cells in telling)
                split[f"{name}@{provider}" if telling else name].append(row)
        if len(set(messages)) > 1:
            self.reading.notice(f"{table.path}: each variant's first message size is used.")
        return split

    def profiles(self) -> list[SignatureProfile]:
        rows_by_name = self._rows_by_name()
        pooled = [name for name, rows in rows_by_name.items() if 1 < len(rows) < FEW_SAMPLES]
        if self.is_raw and pooled:
            self.reading.notice(
                f"{self.table.path}: the few rows of {listed(pooled)} are taken as samples of one "
                "implementation. A column named implementation would keep them apart."
            )
        return [self._profile(name, rows) for name, rows in rows_by_name.items()]

    def _profile(self, name: str, rows: list[int]) -> SignatureProfile:
        verify = self._timing(name, "verify", rows)
        if verify is None:
            raise self.table.error(rows[0], f"{name} has no verification time")
        first = rows[0]
        level = math.nan if self.levels is None else float(self.levels[first])
        if not math.isnan(level) and level not in range(1, 6):
            raise self.table.error(first, f"level must be 1 to 5, not {level:g}")
        key_bytes, signature_bytes = (self._size(name, size, rows) for size in self.sizes)
        if self.origin == "unmeasured" and None in (key_bytes, signature_bytes):
            raise self.table.error(first, f"{name} needs public_key_bytes and signature_bytes")
        profile = SignatureProfile(
            name=name,
            verify=verify,
            sign=self._timing(name, "sign", rows),
            public_key_bytes=key_bytes,
            signature_bytes=signature_bytes,
            family=self.families[first],
            level=None if math.isnan(level) else int(level),
            origin=self.origin,
            note=self.notes[first],
        )
        return complete(profile)

    def _timing(self, name: str, operation: str, rows: list[int]) -> Timing | None:
        values, deviations = self.times[operation]
        if self.is_long:
            wanted = Heading(operation)
            rows = [row for row in rows if meaning(column_key(self.operations[row])) == wanted]
        if values is None or not rows:
            return None
        chosen = values[rows]
        if operation == "verify" and np.isnan(chosen).any():
            row = rows[int(np.isnan(chosen).argmax())]
            raise self.table.error(row, f"the verification time of {name} is empty")
        if np.isnan(chosen).all():
            return None
        if self.is_raw:
            return Timing.from_samples(chosen[~np.isnan(chosen)])
        deviation = 0.0 if deviations is None else self._only(name, deviations, rows)
        if math.isnan(deviation):
            cause = f"{name} has no deviation for {operation}; 0 is used"
            self.reading.notice(f"{self.table.path}: {cause}.")
        return Timing(self._only(name, values, rows), 0.0 if math.isnan(deviation) else deviation)

    def _size(self, name: str, size: str, rows: list[int]) -> float | None:
        values = self.sizes[size]
        if values is None or np.isnan(values[rows]).all():
            return None
        if self.is_long or self.is_raw:
            return float(np.nanmean(values[rows]))
        return self._only(name, values, rows)

    def _only(self, name: str, values: Floats, rows: list[int]) -> float:
        for row in rows[1:]:
            if not np.array_equal(values[row], values[rows[0]], equal_nan=True):
                cause = f"{name} is also on line {self.table.lines[rows[0]]}, with other values"
                raise self.table.error(row, f"{cause}; keep one, or rename one")
        return float(values[rows[0]])


def _full_name(scheme: str, parameters: str) -> str:
    """`Falcon` and `512` make one name; `ML-DSA` and `ML-DSA-44` make the second."""
    if parameters.casefold().startswith(scheme.casefold()):
        return parameters
    return f"{scheme} {parameters}".strip()
