"""What a tool timed, and how a benchmark's name tells its scheme and operation."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.names import listed
from pqcinblock.datasets import catalogue
from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.inputs.times.headings import MS_PER_UNIT

OPERATION_WORDS = {
    "verify": r"verif(y|ies|ying|ication)|open",
    "sign": r"sign(s|ing)?",
    "other": r"key(gen|pair)|keygens|gen|generate|generation|encaps\w*|decaps\w*",
}
FILLER = r"bench(mark)?s?|bm|test|crypto|key"
# Such a time is not that of one call on one core.
NOT_ONE_CALL = r"batch\w*|parallel|threads?|x\d+"
MAP_EXAMPLE = "--map 'NAME=SCHEME:verify'"
COLUMNS = [
    *("variant", "implementation", "operation", "mean_ms", "std_ms"),
    *("public_key_bytes", "signature_bytes"),
]


@dataclass(frozen=True)
class Benchmark:
    """A tool that names the scheme and the operation apart fills those in."""

    name: str
    mean_ms: float
    std_ms: float = 0.0
    scheme: str = ""
    operation: str = ""
    implementation: str = ""
    sizes_bytes: tuple[str, str] = ("", "")
    line: int = 1


def in_ms(value: float | str, unit: str) -> float:
    return float(value) * (MS_PER_UNIT | {"ps": 1e-9, "min": 6e4})[re.sub("[µμ]", "u", unit)]


def pooled(times_ms: Iterable[tuple[str, float]]) -> list[Benchmark]:
    """Repetitions of one name give their mean.

    Each is an average over many calls, so their deviation is not one call's, and is not kept.
    """
    by_name = defaultdict(list)
    for name, time_ms in times_ms:
        by_name[name].append(time_ms)
    return [Benchmark(name, statistics.fmean(each)) for name, each in by_name.items()]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+\+?", re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", name))


def _has(pattern: str, word: str) -> bool:
    return bool(re.fullmatch(pattern, word, re.I))


def operation_of(name: str) -> str:
    """Empty unless the name says exactly one."""
    words = _words(re.sub(r"(?i)crypto_sign_(?=verify|open|keypair)", "", name))
    named = [op for op, pattern in OPERATION_WORDS.items() if any(_has(pattern, w) for w in words)]
    is_plain = len(named) == 1 and not any(_has(NOT_ONE_CALL, word) for word in words)
    return named[0] if is_plain else ""


def _scheme_of(name: str) -> tuple[str, str]:
    """The longest run of words that the catalogue knows, and the other words; or the parameter."""
    skipped = "|".join([FILLER, *OPERATION_WORDS.values()])
    words = [word for word in _words(name) if not _has(skipped, word)][:20]
    runs = [(start, start + n) for n in range(len(words), 0, -1) for start in range(len(words))]
    for start, end in runs:
        if end <= len(words) and (entry := catalogue.find("".join(words[start:end]))):
            return entry.variant.name, " ".join(words[:start] + words[end:])
    parts = [part for part in re.split(r"[/\[\]]", name) if part and not operation_of(part)]
    is_named = len(parts) == 1 and parts[0] != name and not parts[0].isdigit()
    return parts[0] if is_named else "", ""


def _mappings(reading: Reading) -> dict[str, tuple[str, str]]:
    mappings = {}
    for text in reading.mappings:
        name, _, target = text.rpartition("=")
        scheme, _, operation = (part.strip() for part in target.partition(":"))
        if not (name and scheme) or operation.casefold() not in ("", "sign", "verify"):
            raise InputError(f"--map {text}: write it as {MAP_EXAMPLE}, or with :sign")
        mappings[name.strip()] = scheme, operation.casefold()
    return mappings


def _resolved(each: Benchmark, mappings: dict[str, tuple[str, str]]) -> Benchmark:
    scheme, operation = mappings.get(each.name, (each.scheme, each.operation))
    rest = ""
    if not scheme:
        scheme, rest = _scheme_of(each.name)
    return replace(
        each,
        scheme=scheme,
        operation=operation or each.operation or operation_of(each.name),
        implementation=f"{each.implementation} {rest}".strip(),
    )


def _table(usable: list[Benchmark], path: Path) -> Table:
    """Other words of a name tell implementations apart only where a scheme has rivals."""
    table, verifiers = Table(path, COLUMNS, ","), defaultdict(set)
    for each in usable:
        if each.operation == "verify":
            verifiers[each.scheme].add(each.implementation)
    for each in usable:
        rivals = verifiers[each.scheme]
        if len(rivals) == 1 or each.implementation in rivals:
            names = each.scheme, each.implementation if len(rivals) > 1 else "", each.operation
            table.rows.append([*names, str(each.mean_ms), str(each.std_ms), *each.sizes_bytes])
            table.lines.append(each.line)
    return table


def as_table(given: list[Benchmark], tool: str, path: Path, reading: Reading) -> Table:
    """In the form of our own summary."""
    mappings = _mappings(reading)
    names = [each.name for each in given]
    if unused := next((name for name in mappings if name not in names), None):
        reading.notice(f"{path} has no benchmark {unused!r}{did_you_mean(unused, names)}.")
    resolved = [_resolved(each, mappings) for each in given]
    wanted = [each for each in resolved if each.operation != "other"]
    usable = [each for each in wanted if each.scheme and each.operation]
    unclear = [each.name for each in wanted if not (each.scheme and each.operation)]
    remedy = f"say what each is with {MAP_EXAMPLE}"
    if not any(each.operation == "verify" for each in usable):
        has = f"Its benchmarks are {', '.join(names[:20])}; {remedy}" if names else "It is empty"
        raise InputError(
            f"{path}: no name in this output of {tool} is a scheme's verification. {has}"
        )
    if unclear:
        reading.notice(f"{path}: {listed(unclear)} name no scheme and operation; {remedy}.")
    guessed = [
        f"{own.name} as {own.scheme}"
        for original, own in zip(given, resolved, strict=True)
        if own.operation == "verify" and own.scheme and not original.scheme
    ]
    if guessed:
        reading.notice(f"{path} is from {tool}. One verification is read from {listed(guessed)}.")
    return _table(usable, path)
