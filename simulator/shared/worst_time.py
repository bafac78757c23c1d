"""How long an attacker can make one check take."""

from typing import NamedTuple

import numpy as np

from pqcinblock.core.records import SignatureProfile
from pqcinblock.datasets.hash_based import worst_factor_of

# Further out, the samples show interrupts rather than the scheme.
SLOW_PERCENTILE = 95


class WorstTime(NamedTuple):
    check_ms: float
    basis: str


def worst_time(profile: SignatureProfile) -> WorstTime:
    timing, basis = profile.verify, f"{SLOW_PERCENTILE}th percentile"
    if timing.samples_ms is not None:
        slow_ms = float(np.percentile(timing.samples_ms, SLOW_PERCENTILE))
    elif timing.std_ms > 1e-9 * timing.mean_ms > 0:  # Gamma-distributed, as the simulation draws.
        from scipy.special import gammaincinv

        shape = (timing.mean_ms / timing.std_ms) ** 2
        slow_ms = timing.mean_ms * float(gammaincinv(shape, SLOW_PERCENTILE / 100)) / shape
    else:
        slow_ms, basis = timing.mean_ms, "mean"
    slow_ms = max(slow_ms, timing.mean_ms)
    if (factor := worst_factor_of(profile) or 1) > 1:
        return WorstTime(factor * slow_ms, f"{basis} × {factor:.2f} for the longest hash chains")
    return WorstTime(slow_ms, basis)
