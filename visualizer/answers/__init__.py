"""What each command's results say. A module is named after its command, and is optional.

It may define `findings`, `sheets` and `charts`, each a function of the results. A declared table
for which it makes no sheet is shown as it is. `TITLE` and `TABLES_FOLDER` replace the usual ones.
"""

import importlib
import importlib.util
from typing import Any

from pqcinblock.core.results import Results


def attribute_of(results: Results, attribute: str, default: Any) -> Any:
    name = f"{__name__}.{results.manifest.kind.replace('-', '_')}"
    module = importlib.import_module(name) if importlib.util.find_spec(name) else None
    return getattr(module, attribute, default)


def part_of(results: Results, part: str) -> list[Any]:
    return list(attribute_of(results, part, lambda _: ())(results))
