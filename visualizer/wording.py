"""How numbers and names are written, in charts, tables and sentences alike."""

import math
from collections.abc import Sequence

OPERATIONS = {
    "keypair": "Key generation",
    "sign": "Signing",
    "verify": "Verification",
    "encapsulate": "Encapsulation",
    "decapsulate": "Decapsulation",
}


def number(value: float, digits: int = 3) -> str:
    """To that many significant digits, though whole digits are never dropped."""
    if math.isnan(value):
        return ""
    if value == 0 or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits - 1}e}")
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"


def short_number(value: float) -> str:
    """For a tick or a bar, where there is little room."""
    rounded = float(f"{value:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(rounded) >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:.2g}" if abs(rounded) < 0.01 else f"{rounded:g}"


def percent(share: float) -> str:
    return f"{number(100 * share, 2)} %"


def joined(names: Sequence[str], most: int = 3) -> str:
    shown = list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
