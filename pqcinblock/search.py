"""Finds the value of a key at which a condition begins to hold."""

import math
from collections.abc import Callable, Iterator

MOST_DOUBLINGS = 20
DIGITS = 4
Condition = Callable[[float], bool | None]
"""None for a value that the key does not allow."""


def _step(value: float, is_whole: bool) -> float:
    step = 10.0 ** (math.floor(math.log10(value)) + 1 - DIGITS)
    return max(step, 1) if is_whole else step


def edge(outside: float, inside: float, holds: Condition) -> float:
    """The value nearest to `outside` at which the condition still holds, as it does at `inside`.

    It has `DIGITS` significant digits, unless that would pass `inside`.
    """
    is_whole = isinstance(inside, int)
    step = _step(min(outside, inside) or max(outside, inside), is_whole)
    outward, inward = (math.floor, math.ceil) if outside < inside else (math.ceil, math.floor)
    failing, holding, best = outward(outside / step), inward(inside / step), inside
    while abs(holding - failing) > 1:
        middle = (failing + holding) // 2
        value = type(inside)(round(middle * step, 12))
        if holds(value):
            holding, best = middle, value
        else:
            failing = middle
    return best


def steps(start: float, factor: float, is_allowed: Callable[[float], bool]) -> Iterator[float]:
    """Doubles or halves the value. The last is the key's bound, if one comes first."""
    value = start
    for count in range(1, MOST_DOUBLINGS + 1):
        further = type(start)(start * factor**count)
        if factor < 1 and count == MOST_DOUBLINGS and is_allowed(0):
            further = type(start)(0)
        if not is_allowed(further):
            yield edge(further, value, is_allowed)
            return
        yield (value := further)
        if not value:
            return


def nearest(start: float, suffices: Condition) -> float | None:
    """The smallest change that suffices: upward, or else downward."""
    if suffices(start):
        return start
    for factor in (2, 0.5):
        last = start
        for value in steps(start, factor, lambda value: suffices(value) is not None):
            if suffices(value):
                return edge(last, value, suffices)
            last = value
    return None
