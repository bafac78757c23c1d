"""What each command's results say. A module is named after its command, and is optional.

It may define `findings`, `sheets` and `charts`, each a function of the results. A declared table
for which it makes no sheet is shown as it is. `TITLE` and `TABLES_FOLDER` replace the usual ones.
"""

import importlib
import importlib.util
from collections.abc import Sequence
from typing import Any, NamedTuple

from pqcinblock.core.results import Results


class Finding(NamedTuple):
    """One paragraph. The report adds its footnotes, and drops it if it has no sentence."""

    sentences: Sequence[str]
    keys: Sequence[str] = ()
    """The scenario keys that it names."""


def attribute_of(results: Results, attribute: str, default: Any) -> Any:
    name = f"{__name__}.{results.manifest.kind.replace('-', '_')}"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else None
    return getattr(module, attribute, default)


def part_of(results: Results, part: str) -> list[Any]:
    return list(attribute_of(results, part, lambda _: ())(results))
