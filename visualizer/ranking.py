"""Ranks that admit ties."""

import math
from collections.abc import Mapping


def rank_intervals(intervals: Mapping[str, tuple[float, float]]) -> dict[str, int]:
    """Lowest first. Overlapping intervals share a rank, and the next rank skips their number."""
    ranks: dict[str, int] = {}
    rank, reach = 1, -math.inf
    for name, (low, high) in sorted(intervals.items(), key=lambda item: item[1]):
        if low > reach:
            rank = len(ranks) + 1
        ranks[name], reach = rank, max(reach, high)
    return ranks


def firsts(ranks: Mapping[str, int]) -> list[str]:
    return [variant for variant, rank in ranks.items() if rank == 1]
