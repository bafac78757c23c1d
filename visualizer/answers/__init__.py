"""What each command's results say. A module is named after its command, and is optional.

It may define `findings`, `key_figures`, `sheets` and `charts`, each a function of the results. A
declared table for which it makes no sheet is shown as it is. `TITLE` and `TABLES_FOLDER` replace
the usual ones.
"""

import importlib
import importlib.util
from collections.abc import Sequence
from typing import Any, NamedTuple

from pqcinblock.core.results import Results


class Finding(NamedTuple):
    """One paragraph, whose first sentence can stand alone. One with no sentence is dropped."""

    sentences: Sequence[str]
    keys: Sequence[str] = ()
    """The scenario keys that it names."""
    most_in_summary: int = 2
    """How many of its first sentences are part of the short answer, if there is room."""


class KeyFigure(NamedTuple):
    """A number for the top of the report."""

    place: str
    subject: str
    figure: str
    remark: str


def attribute_of(results: Results, attribute: str, default: Any) -> Any:
    name = f"{__name__}.{results.manifest.kind.replace('-', '_')}"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else None
    return getattr(module, attribute, default)


def part_of(results: Results, part: str) -> list[Any]:
    return list(attribute_of(results, part, lambda _: ())(results))
