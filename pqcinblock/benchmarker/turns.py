"""Takes one operation's samples in turns of a few milliseconds, with the baseline in between."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from pqcinblock.benchmarker.gauge import Gauge

TURN_NS, LONGEST_TURN_NS = 4_000_000, 25_000_000
ENOUGH_TURNS = 32
"""A round that would have more gets longer turns, since each costs a reading of the baseline."""
MOST_CALLS, FEWEST_CALLS = 256, 8
FEWEST_TURNS = 12
"""A fast operation's turns are shorter still, since one reading of the baseline is noisy."""
LEAD_IN_BELOW_NS = 400_000
"""A turn of shorter calls opens with one that is not kept. A longer call hides the refill."""


@dataclass
class Taken:
    samples_ns: list[int] = field(default_factory=list)
    turns: list[tuple[int, int]] = field(default_factory=list)
    """How many samples each turn took, and the baseline's nanoseconds on either side of it."""


def take_turns(
    time_calls: Callable[[int], list[int]],
    count: int,
    minimum: int = 0,
    cap_s: float = 0,
    gauge: Gauge | None = None,
    call_ns: float = math.inf,
) -> Taken:
    """`count` samples, or fewer once they add up to `cap_s`. `call_ns` is a guess at one."""
    taken, spent_ns, cap_ns = Taken(), 0, cap_s * 1e9 or math.inf
    most_calls = min(MOST_CALLS, max(FEWEST_CALLS, count // FEWEST_TURNS))
    before_ns = gauge() if gauge else 0
    while (done := len(taken.samples_ns)) < count and (spent_ns < cap_ns or done < minimum):
        turn_ns = min(count * call_ns / ENOUGH_TURNS, cap_ns / FEWEST_TURNS)
        room_ns = min(max(TURN_NS, turn_ns), LONGEST_TURN_NS, cap_ns - spent_ns)
        calls = max(1, min(most_calls, count - done, int(room_ns / max(call_ns, 1))))
        lead_in = int(gauge is not None and call_ns < LEAD_IN_BELOW_NS)
        samples_ns = time_calls(lead_in + calls)[lead_in:]
        if gauge:
            after_ns = gauge()
            taken.turns.append((calls, (before_ns + after_ns) // 2))
            before_ns = after_ns
        taken.samples_ns += samples_ns
        spent_ns += sum(samples_ns)
        call_ns = spent_ns / len(taken.samples_ns)
    return taken
