"""How numbers, names and metrics are written, in charts, tables and sentences alike."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple


class Metric(NamedTuple):
    title: str
    unit: str = ""
    scale: float = 1.0

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


METRICS = {
    "capacity_tx_per_s": Metric("Capacity", "tx/s"),
    "tx_per_s": Metric("Throughput", "tx/s"),
    "tx_per_block": Metric("Transactions a block"),
    "block_bytes": Metric("Block size", "MB", 1e-6),
    "artifact_bytes": Metric("Signature bytes a block", "MB", 1e-6),
    "verify_ms": Metric("Block verification", "ms"),
    "validation_ms": Metric("Validation", "ms"),
    "validation_cold_ms": Metric("Cold validation", "ms"),
    "propagation_p50_s": Metric("Half of nodes", "s"),
    "propagation_p90_s": Metric("90 % of nodes", "s"),
    "arrival_p50_s": Metric("Arrival at half of nodes", "s"),
    "arrival_p90_s": Metric("Arrival at 90 % of nodes", "s"),
    "stale_rate": Metric("Stale blocks", "%", 100),
    "uncle_rate": Metric("Uncles", "%", 100),
    "late_rate": Metric("Late votes", "%", 100),
    "missed_rate": Metric("Missed slots", "%", 100),
    "confirmation_s": Metric("Confirmation", "s"),
    "storage_gb_per_year": Metric("Growth", "GB/year"),
    "sync_assumevalid_h": Metric("First sync", "h"),
    "sync_full_h": Metric("Full sync", "h"),
    "gas_base": Metric("Base and execution", "k gas", 1e-3),
    "gas_bytes": Metric("Signature and key bytes", "k gas", 1e-3),
    "gas_verification": Metric("Verification", "k gas", 1e-3),
}
OPERATIONS = {
    "keypair": "Key generation",
    "sign": "Signing",
    "verify": "Verification",
    "encapsulate": "Encapsulation",
    "decapsulate": "Decapsulation",
}
COST_UNITS = {"bitcoin": "weight", "ethereum": "gas"}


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


def slug(text: str) -> str:
    """The only way that a user's text becomes part of a path."""
    return "-".join(re.findall(r"[a-z0-9]+", text.casefold()))[:60] or "unnamed"
