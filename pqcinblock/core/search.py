"""Finds the value of a key at which a condition begins to hold."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

MOST_DOUBLINGS = 20
DIGITS = 4
# Where each try is a simulation, more digits would only show its noise.
NOISY_DIGITS, MOST_NOISY_DOUBLINGS = 2, 8
Condition = Callable[[float], bool | None]
"""None for a value that the key does not allow."""


def _step(value: float, is_whole: bool, digits: int) -> float:
    step = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    return max(step, 1) if is_whole else step


def edge(outside: float, inside: float, holds: Condition, digits: int = DIGITS) -> float:
    """The value nearest to `outside` at which the condition still holds, as it does at `inside`.

    It has that many significant digits, unless that would pass `inside`.
    """
    is_whole = isinstance(inside, int)
    step = _step(min(outside, inside) or max(outside, inside), is_whole, digits)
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


def furthest(
    start: float, factor: float, holds: Condition, is_allowed: Callable[[float], bool]
) -> tuple[float | None, bool]:
    """The last value in that direction at which a condition holds, and whether it ever fails."""
    if not (is_holding := holds(start)):
        factor = 1 / factor
    last = start
    for value in islice(steps(start, factor, is_allowed), MOST_NOISY_DOUBLINGS):
        if holds(value) != is_holding:
            outside, inside = (value, last) if is_holding else (last, value)
            return edge(outside, inside, holds, NOISY_DIGITS), True
        last = value
    return (last, False) if is_holding else (None, True)
