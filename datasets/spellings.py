"""Which scheme and operation a name in somebody's table or benchmark means.

A name is matched whole: a known name inside a longer one is another scheme.
"""

import re

from pqcinblock.datasets import catalogue
from pqcinblock.datasets.profiles import canonical_name, catalogue_entries

OPERATION_WORDS = {
    "verify": r"verif(y|ies|ying|ication)|open",
    "sign": r"sign(s|ing)?",
    "other": r"key(gen|pair)|keygens|gen|generate|generation|encaps\w*|decaps\w*",
}
FILLER = r"bench(mark)?s?|bm|test|crypto|key"
# Such a time is not that of one call on one core.
NOT_ONE_CALL = r"batch\w*|parallel|threads?|x\d+"
# Beside a known name, such a word makes it another scheme's: Ed448-Dilithium3 is not Dilithium3.
OF_A_SCHEME = r"(?!avx\d+|x86|aarch64|arm64|amd64|m4f?).*\d.*|rsa|ecdsa|eddsa|hybrid|composite|hash"


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+\+?", re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", name))


def _has(pattern: str, word: str) -> bool:
    return bool(re.fullmatch(pattern, word, re.IGNORECASE))


def operation_of(name: str) -> str:
    """Empty unless the name says exactly one."""
    words = _words(re.sub(r"(?i)crypto_sign_(?=verify|open|keypair)", "", name))
    named = [op for op, pattern in OPERATION_WORDS.items() if any(_has(pattern, w) for w in words)]
    is_plain = len(named) == 1 and not any(_has(NOT_ONE_CALL, word) for word in words)
    return named[0] if is_plain else ""


def _known_in(part: str) -> tuple[str, str]:
    """The longest run of words that is a known name, and the other words."""
    skipped = "|".join([FILLER, *OPERATION_WORDS.values()])
    words = [word for word in _words(part) if not _has(skipped, word)][:20]
    runs = [(start, start + n) for n in range(len(words), 0, -1) for start in range(len(words))]
    for start, end in runs:
        name, others = " ".join(words[start:end]), words[:start] + words[end:]
        if catalogue_entries(name) and not any(_has(OF_A_SCHEME, word) for word in others):
            return canonical_name(name), " ".join(others)
    return "", ""


def scheme_in_benchmark(name: str, package: str) -> tuple[str, str]:
    """A known name in any part, and what else the parts say; or else the one parameter."""
    parts = list(filter(None, re.split(r"::|[/\[\]<>]", name)))
    plain = [part for part in parts if not operation_of(part)]
    is_named = len(plain) == 1 < len(parts) and not plain[0].isdigit()
    for part in parts if is_named else (*parts, package.rpartition("/")[2]):
        scheme, rest = _known_in(part)
        if scheme:
            return scheme, " ".join([rest, *(other for other in plain if other != part)]).strip()
    return plain[0] if is_named else "", ""


def scheme_in_row(name: str, parameters: str, level: float) -> tuple[str, str]:
    """The scheme, and any remark in brackets. `Falcon` and `512` make one name."""
    whole = re.sub(r" \(\d+ executions\)$", "", f"{name} {parameters}".strip())  # pqm4
    if catalogue_entries(parameters) or parameters.casefold().startswith(name.casefold()):
        whole = parameters
    if entry := catalogue.at_level(whole, level):
        return entry.variant.name, ""
    bracketed = re.fullmatch(r"(.+?) *\((.*)\)", whole)
    if bracketed and catalogue_entries(bracketed[1]) and not catalogue_entries(whole):
        return bracketed[1], bracketed[2]
    return whole, ""
