"""The forms in which a chain gives its results."""

from collections.abc import Mapping
from typing import Any

Figures = dict[str, float]
"""Metric -> its value."""
Row = dict[str, Any]
"""Column -> its cell in one row of a table."""


def names_of_broken(limits: Mapping[str, bool]) -> str:
    """The cell of a `limits_broken` column, from limit -> whether it is broken."""
    return "; ".join(name for name, is_broken in limits.items() if is_broken) or "none"
