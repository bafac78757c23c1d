"""The processor's energy counters, as Linux's powercap framework shows them."""

import os
import re
from pathlib import Path

from pqcinblock.plugin import SchemeError

POWERCAP_VARIABLE = "PQCINBLOCK_POWERCAP"
# AMD's have this name too. A subzone is part of its package, and `-mmio` repeats it.
TOP_ZONE = re.compile(r"intel-rapl:[0-9a-f]+")


def _number(path: Path) -> int:
    try:
        return int(path.read_text())
    except PermissionError as error:
        raise SchemeError(f"only root may read {path}, as is usual since Linux 5.10") from error
    except (OSError, ValueError) as error:
        raise SchemeError(f"{path} does not give a number") from error


def _is_package(zone: Path) -> bool:
    """The zone `psys` covers the whole board, so it would count the packages twice."""
    name = zone / "name"
    return name.is_file() and name.read_text().startswith("package")


class Counters:
    """Raises SchemeError with the reason if there are none to read."""

    def __init__(self) -> None:
        folder = Path(os.environ.get(POWERCAP_VARIABLE) or "/sys/class/powercap")
        zones = [z for z in sorted(folder.glob("*")) if TOP_ZONE.fullmatch(z.name)]
        if not (packages := list(filter(_is_package, zones))):
            raise SchemeError(
                f"{folder} has no RAPL counters; they need Linux on an Intel or AMD processor, "
                "and most virtual machines hide them"
            )
        self._ranges_uj = {z / "energy_uj": _number(z / "max_energy_range_uj") for z in packages}
        self._last_uj = {path: _number(path) for path in self._ranges_uj}

    def joules(self) -> float:
        """Since the last reading. A counter may have wrapped once."""
        used_uj = 0
        for path, range_uj in self._ranges_uj.items():
            was_uj, self._last_uj[path] = self._last_uj[path], _number(path)
            used_uj += self._last_uj[path] - was_uj + range_uj * (self._last_uj[path] < was_uj)
        return used_uj / 1e6


def why_unreadable() -> str:
    try:
        Counters()
    except SchemeError as error:
        return str(error)
    return ""
