"""What a tool timed, and how a benchmark's name tells its scheme and operation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.names import listed
from pqcinblock.datasets import catalogue
from pqcinblock.inputs.table import Table
from pqcinblock.inputs.times.durations import Reading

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
class Found:
    """One benchmark. A tool that names the scheme and the operation apart fills those in."""

    name: str
    mean_ms: float
    std_ms: float = 0.0
    scheme: str = ""
    operation: str = ""
    implementation: str = ""
    sizes_bytes: tuple[str, str] = ("", "")
    line: int = 1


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


def _resolved(each: Found, mappings: dict[str, tuple[str, str]]) -> Found:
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


def _rows(usable: list[Found]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Other words of a name tell implementations apart only where a scheme has rivals."""
    rivals: dict[str, set[str]] = defaultdict(set)
    for each in usable:
        rivals[each.scheme] |= {each.implementation} if each.operation == "verify" else set()
    for each in usable:
        own = rivals[each.scheme]
        if len(own) == 1 or each.implementation in own:
            implementation = each.implementation if len(own) > 1 else ""
            times = repr(float(each.mean_ms)), repr(float(each.std_ms))
            yield (
                each.line,
                (each.scheme, implementation, each.operation, *times, *each.sizes_bytes),
            )


def as_table(found: Iterable[Found], tool: str, path: Path, reading: Reading) -> Table:
    """In the form of our own summary."""
    mappings, given = _mappings(reading), list(found)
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
    guessed = zip(given, resolved, strict=True)
    if taken := [
        f"{own.name} as {own.scheme}"
        for first, own in guessed
        if own.operation == "verify" and own.scheme and not first.scheme
    ]:
        reading.notice(f"{path} is from {tool}. One verification is read from {listed(taken)}.")
    lines, rows = zip(*_rows(usable), strict=True)
    return Table(path, COLUMNS, ",", 1, 0, list(rows), list(lines))
