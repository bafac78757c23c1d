"""The speed tests that come with cryptographic libraries: liboqs's and OpenSSL's."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.tools.found import Found, operation_of

LIBOQS_SIZES = re.compile(r"public key bytes: (\d+),.*signature bytes: (\d+)")
# `openssl speed -mr` gives a curve's place in its list, and no name.
OPENSSL_CURVES = {"3": "P-256", "4": "P-384", "5": "P-521"}
OPENSSL_NAMES = (
    (r"\d+ bits ecdsa \(nistp(\d+)\)", r"P-\1"),
    (r"\d+ bits \w+ \((\w+)\)", r"\1"),
    (r"([rd]sa) *(\d+)( bits)?", r"\1\2"),
)


def liboqs(text: str) -> Iterator[Found]:
    """`speed_sig`: a row with a scheme's name, one for each operation, and then its sizes."""
    scheme, rows = "", list[Found]()
    for number, line in enumerate(text.splitlines(), 1):
        cells = [cell.strip() for cell in line.split("|")]
        if sizes := LIBOQS_SIZES.search(line):
            rows = [replace(row, sizes_bytes=(sizes[1], sizes[2])) for row in rows]
        elif len(cells) >= 5 and not any(cells[1:]):
            yield from rows
            scheme, rows = cells[0], []
        elif len(cells) >= 5 and cells[1].isdigit():
            mean_ms, std_ms = float(cells[3]) / 1e3, float(cells[4]) / 1e3
            name, operation = f"{scheme} {cells[0]}", operation_of(cells[0]) or "other"
            rows.append(Found(name, mean_ms, std_ms, scheme, operation, line=number))
    yield from rows


def pqc_leo(table: Table) -> Iterator[Found]:
    """It has `speed_sig`'s columns. Two are named `pop. stdev`; the time's follows its mean."""
    after_mean = table.columns.index("time_us_mean") + 1
    if table.columns[after_mean : after_mean + 1] == ["pop_stdev"]:
        table.columns[after_mean] = "time_us_stdev"
    means_us = table.numbers("time_us_mean", math.inf)
    deviations_us = 0 * means_us
    if "time_us_stdev" in table.columns:
        deviations_us = table.numbers("time_us_stdev", math.inf)
    names = zip(table.texts("algorithm"), table.texts("operation"), strict=True)
    for row, (scheme, operation) in enumerate(names):
        times_ms = means_us[row] / 1e3, deviations_us[row] / 1e3
        name, kind = f"{scheme} {operation}", operation_of(operation)
        yield Found(name, *times_ms, scheme, kind, line=table.lines[row])


def _from_rates(name: str, scheme: str, rates: list[str], line: int) -> Iterator[Found]:
    for operation, per_s in zip(("sign", "verify"), rates, strict=True):
        yield Found(name, 1e3 / float(per_s), 0, scheme, operation, line=line)


def openssl(text: str) -> Iterator[Found]:
    """The rates have more digits than the times. From version 3.2, RSA is in two tables."""
    headings, seen = list[str](), set()
    for number, line in enumerate(text.splitlines(), 1):
        words = line.split()
        if any(word.endswith("/s") for word in words):
            headings = words if "verify/s" in words else []
        elif 0 < len(headings) < len(words) and re.fullmatch(r"[\d.]+s", words[-len(headings)]):
            name = scheme = " ".join(words[: -len(headings)])
            for pattern, spelled in OPENSSL_NAMES:
                scheme = re.sub(f"^{pattern}$", spelled, scheme)
            cells = dict(zip(headings, words[-len(headings) :], strict=True))
            if scheme not in seen:
                seen.add(scheme)
                yield from _from_rates(name, scheme, [cells["sign/s"], cells["verify/s"]], number)


def openssl_for_machines(text: str) -> Iterator[Found]:
    """A provider's signatures are named only on standard error, in the lines +R18 to +R20."""
    names = iter(re.findall(r"^\+R20:\d+:([^:]+):", text, re.M))
    for number, line in enumerate(text.splitlines(), 1):
        kind, *cells = line.strip().split(":")
        name = ":".join([kind, *cells[:1]])
        if kind == "+F2":
            yield from _from_rates(name, f"RSA-{cells[1]}", cells[2:4], number)
        elif kind == "+F4":
            yield from _from_rates(name, OPENSSL_CURVES.get(cells[0], ""), cells[2:4], number)
        elif kind == "+F6":
            yield from _from_rates(name, cells[2], cells[3:5], number)
        elif kind == "+F10":
            scheme = next(names, "")
            if not re.fullmatch(r"[rd]sa\d+", scheme):
                yield from _from_rates(name, scheme, cells[2:4], number)
