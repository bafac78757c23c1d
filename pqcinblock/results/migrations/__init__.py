"""Brings stored results from each released format to the next, in memory.

A migration is frozen: it imports nothing else of ours and works on the stored JSON alone, so no
later change can alter what an old folder says.
"""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from pqcinblock.results.migrations import format_1, format_2

UPGRADES = {1: format_1.upgrade, 2: format_2.upgrade}
"""Each takes a manifest and its units, and gives the next format's manifest and changed units."""


def upgraded(manifest: Any, units: Any) -> tuple[dict[str, Any], Mapping[str, Any]]:
    while upgrade := UPGRADES.get(manifest["format_version"]):
        manifest, changed = upgrade(manifest, units)
        units = ChainMap(changed, units)
    return manifest, units
