"""Demand of constant elasticity, as both chains and the migration have it."""

import math

MOST_RISE = 1e100
LEAST_MEASURED_SHARE = 0.5
"""Of the capacity. No published elasticity comes from a change of more than twofold."""


def fee_rise(excess: float, elasticity: float) -> float:
    """The factor on the fee that divides demand by `excess`. At 0, fees do not react."""
    if not elasticity:
        return 1.0
    return math.exp(min(math.log(excess) / elasticity, math.log(MOST_RISE)))
