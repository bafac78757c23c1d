"""Rules such as `stale_rate<0.5%`, for `select` and `break-even --within`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pqcinblock.core.errors import InputError
from pqcinblock.plugin import STATUSES

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
SYNONYMS = {"≥": ">=", "≤": "<=", "==": "=", "standardized": "standardised"}
TEXT_FIELDS = ("status", "family", "origin")
NUMBER_FIELDS = ("level", "public_key_bytes", "signature_bytes", "sign_ms")


@dataclass(frozen=True)
class Requirement:
    text: str
    field: str
    comparison: str
    limit: float | str

    @property
    def chain(self) -> str:
        """Empty if it is for every chain that has the metric."""
        return self.field.rpartition(".")[0]

    @property
    def metric(self) -> str:
        return self.field.rpartition(".")[2]

    def holds(self, value: float | str) -> bool:
        return COMPARISONS[self.comparison](value, self.limit)


def parse_rule(text: str, option: str) -> Requirement:
    plain = text.strip().casefold()
    for written, meant in SYNONYMS.items():
        plain = plain.replace(written, meant)
    plain = f"status={plain}" if plain in STATUSES else plain
    if not (match := re.fullmatch(rf"([\w.]+)\s*({'|'.join(COMPARISONS)})\s*(.+)", plain)):
        raise InputError(
            f"{option} {text!r}: write it like level>=3, stale_rate<0.5% or standardised"
        )
    field, comparison, limit = match.groups()
    if field in TEXT_FIELDS:
        return Requirement(text, field, comparison, limit)
    try:
        number = float(limit.removesuffix("%")) / (100 if limit.endswith("%") else 1)
    except ValueError:
        raise InputError(f"{option} {text!r}: {limit!r} is not a number") from None
    return Requirement(text, field, comparison, number)
