"""`openssl speed`, plain or with `-mr`."""

import re
from collections.abc import Iterator

from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark
from pqcinblock.inputs.times.tidy import MEAN

TOOL = "openssl speed"
PLAIN_HEADER, MACHINE_LINE = r"^ +(sign|keygen) .* verify/s", r"^\+F(2|4|6|10):"
# `openssl speed -mr` gives a curve's place in its list, and no name.
CURVES = {"3": "P-256", "4": "P-384", "5": "P-521"}
NAMES = (
    (r"\d+ bits ecdsa \(nistp(\d+)\)", r"P-\1"),
    (r"\d+ bits \w+ \((\w+)\)", r"\1"),
    (r"([rd]sa) *(\d+)( bits)?", r"\1\2"),
)


def recognises(file: InputFile) -> bool:
    return file.holds(PLAIN_HEADER) or file.holds(MACHINE_LINE)


def read(file: InputFile) -> Iterator[Benchmark]:
    return _plain(file.text) if file.holds(PLAIN_HEADER) else _for_machines(file.text)


def _from_rates(name: str, scheme: str, rates: list[str], line: int) -> Iterator[Benchmark]:
    for operation, per_s in zip(("sign", "verify"), rates, strict=True):
        yield Benchmark(name, 1e3 / float(per_s), 0, scheme, operation, MEAN, line=line)


def _plain(text: str) -> Iterator[Benchmark]:
    """The rates have more digits than the times. From version 3.2, RSA is in two tables."""
    headings, seen = list[str](), dict[str, list[str]]()
    for number, line in enumerate(text.splitlines(), 1):
        words = line.split()
        if any(word.endswith("/s") for word in words):
            headings = words if "verify/s" in words else []
        elif 0 < len(headings) < len(words) and re.fullmatch(r"[\d.]+s", words[-len(headings)]):
            name = scheme = " ".join(words[: -len(headings)])
            for pattern, spelled in NAMES:
                scheme = re.sub(f"^{pattern}$", spelled, scheme)
            cells = dict(zip(headings, words[-len(headings) :], strict=True))
            if seen.setdefault(scheme, headings) == headings:
                yield from _from_rates(name, scheme, [cells["sign/s"], cells["verify/s"]], number)


def _for_machines(text: str) -> Iterator[Benchmark]:
    """A provider's signatures are named only on standard error, in the lines +R18 to +R20."""
    names = iter(re.findall(r"^\+R20:\d+:([^:]+):", text, re.M))
    for number, line in enumerate(text.splitlines(), 1):
        kind, *cells = line.strip().split(":")
        name = ":".join([kind, *cells[:1]])
        if kind == "+F2":
            yield from _from_rates(name, f"RSA-{cells[1]}", cells[2:4], number)
        elif kind == "+F4":
            yield from _from_rates(name, CURVES.get(cells[0], ""), cells[2:4], number)
        elif kind == "+F6":
            yield from _from_rates(name, cells[2], cells[3:5], number)
        elif kind == "+F10":
            scheme = next(names, "")
            if not re.fullmatch(r"[rd]sa\d+", scheme):
                yield from _from_rates(name, scheme, cells[2:4], number)
