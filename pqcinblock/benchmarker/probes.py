"""The measurements that run on request: scaling with threads and batches, memory, and power."""

import os
import re
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.rapl import Counters
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.benchmarker.turns import MOST_CALLS, TURN_NS
from pqcinblock.plugin import Arguments, NativeProbes, Variant

SCALING_CASES = 32
SCALING_POINT_NS = 60_000_000
POWER_WINDOW_S = 0.1
"""The counters move about once a millisecond."""


def scaling(
    watch: Stopwatch,
    variant: Variant,
    message_bytes: int,
    points: Sequence[Sequence[int]],
    beat: Heartbeat,
) -> list[tuple[int, int, float]]:
    """Verifications a second at each (threads, batch size), for a native scheme."""
    if not isinstance(watch.scheme, NativeProbes):
        return []
    trial = Round(watch, variant, RoundPlan(SCALING_CASES, 1, 0, 0.1, message_bytes), beat)
    verify_ns = statistics.median(trial.run().samples_ns["verify"])
    rates = []
    for threads, batch_size in points:
        batches = max(1, round(SCALING_POINT_NS / (verify_ns * batch_size)))
        elapsed_ns = watch.scheme.time_batches(trial.cases, threads, batch_size, batches)
        rates.append((threads, batch_size, batches * batch_size * 1e9 / elapsed_ns))
        beat()
    return rates


def _resident_bytes(pid: int | str, field: str) -> int | None:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return None
    match = re.search(rf"^{field}:\s*(\d+) kB", status, re.M)
    return int(match[1]) * 1024 if match else None


def _call_each(watch: Stopwatch, variant: Variant, message_bytes: int) -> dict[str, Arguments]:
    """Runs each operation once, and returns its arguments."""
    public, secret = watch.call("keypair")
    calls: dict[str, Arguments] = {"keypair": ()}
    if variant.kind == "kem":
        calls["encapsulate"] = (public,)
        calls["decapsulate"] = (secret, watch.call("encapsulate", public)[0])
        watch.call("decapsulate", *calls["decapsulate"])
    else:
        message = os.urandom(message_bytes)
        calls["sign"] = (secret, message)
        calls["verify"] = (public, message, watch.call("sign", secret, message))
        watch.call("verify", *calls["verify"])
    return calls


def power(
    watch: Stopwatch, variant: Variant, message_bytes: int, beat: Heartbeat
) -> dict[str, tuple[float, float]]:
    """The packages' watts for each operation: just before it, and while it repeats."""
    counters, watts = Counters(), {}

    def watts_during(work: Callable[[], object]) -> float:
        counters.joules()
        start_s, joules = time.monotonic(), 0.0
        while (elapsed_s := time.monotonic() - start_s) < POWER_WINDOW_S:
            work()
            joules += counters.joules()
        beat()
        return joules / elapsed_s

    for operation, arguments in _call_each(watch, variant, message_bytes).items():
        call_ns = watch.time_calls(operation, [arguments])[0][0]
        batch = [arguments] * max(1, min(MOST_CALLS, TURN_NS // max(call_ns, 1)))
        idle_w = watts_during(partial(time.sleep, POWER_WINDOW_S))
        watts[operation] = idle_w, watts_during(partial(watch.time_calls, operation, batch))
    return watts


def memory(watch: Stopwatch, variant: Variant, message_bytes: int) -> dict[str, Any]:
    """Peak resident memory of one pass over the idle process's, and each operation's stack."""
    pid = getattr(watch.scheme, "pid", "self")
    idle_bytes = _resident_bytes(pid, "VmRSS")
    calls = _call_each(watch, variant, message_bytes)
    peak_bytes = _resident_bytes(pid, "VmHWM")
    figures = {
        "idle_bytes": idle_bytes,
        "peak_over_idle_bytes": peak_bytes - idle_bytes if peak_bytes and idle_bytes else None,
    }
    if isinstance(watch.scheme, NativeProbes):
        for operation, arguments in calls.items():
            figures[f"stack_{operation}_bytes"] = watch.scheme.stack_bytes(operation, arguments)
    return figures
