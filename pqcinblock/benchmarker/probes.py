"""The measurements that run on request: scaling with threads and batches, and memory."""

import os
import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.plugin import Arguments, NativeProbes, Variant

SCALING_CASES = 32
SCALING_POINT_NS = 60_000_000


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


def memory(watch: Stopwatch, variant: Variant, message_bytes: int) -> dict[str, Any]:
    """Peak resident memory of one pass over the idle process's, and each operation's stack."""
    pid = getattr(watch.scheme, "pid", "self")
    idle_bytes = _resident_bytes(pid, "VmRSS")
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
    peak_bytes = _resident_bytes(pid, "VmHWM")
    figures = {
        "idle_bytes": idle_bytes,
        "peak_over_idle_bytes": peak_bytes - idle_bytes if peak_bytes and idle_bytes else None,
    }
    if isinstance(watch.scheme, NativeProbes):
        for operation, arguments in calls.items():
            figures[f"stack_{operation}_bytes"] = watch.scheme.stack_bytes(operation, arguments)
    return figures
