"""The machine's speed at this moment, read from a short turn of the baseline's verification."""

import itertools
import os
from collections.abc import Callable

from pqcinblock.algorithms import secp256k1
from pqcinblock.algorithms.native_scheme import BUNDLED_LIBRARY
from pqcinblock.plugin import Arguments
from pqcinblock.records import GAUGED

Gauge = Callable[[], int]
"""Takes one turn, and returns the nanoseconds of its median call."""

CASES = 32
LEAD_IN_CALLS, TIMED_CALLS = 2, 3


def baseline_cases(count: int) -> list[Arguments]:
    scheme = secp256k1.load(GAUGED.variant)
    public, secret = scheme.time_calls("keypair", [()])[0][1]
    inputs = [(secret, os.urandom(GAUGED.message_bytes)) for _ in range(count)]
    signed = zip(inputs, scheme.time_calls("sign", inputs), strict=True)
    return [(public, message, signature) for (_, message), (_, signature) in signed]


def baseline_gauge() -> Gauge | None:
    """None where the native library, which holds the baseline, is not built."""
    if not BUNDLED_LIBRARY.is_file():
        return None
    scheme, distinct = secp256k1.load(GAUGED.variant), baseline_cases(CASES)
    scheme.time_calls("verify", distinct)  # Its tables' pages fault once.
    cases = itertools.cycle(distinct)

    def take_turn() -> int:
        turn = list(itertools.islice(cases, LEAD_IN_CALLS + TIMED_CALLS))
        timed = scheme.time_calls("verify", turn)[LEAD_IN_CALLS:]
        return sorted(ns for ns, _ in timed)[TIMED_CALLS // 2]

    return take_turn
