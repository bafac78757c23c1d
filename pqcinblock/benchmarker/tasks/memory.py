"""Peak resident memory of one pass over the idle process's, and each operation's stack."""

import re
from pathlib import Path

from pqcinblock.benchmarker.harness import Heartbeat
from pqcinblock.benchmarker.schemes import Request, call_each, open_scheme, variant_of
from pqcinblock.plugin import NativeProbes


def _resident_bytes(pid: int | str, field: str) -> int | None:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return None
    match = re.search(rf"^{field}:\s*(\d+) kB", status, re.M)
    return int(match[1]) * 1024 if match else None


def perform(request: Request, beat: Heartbeat) -> dict[str, int | None]:
    watch = open_scheme(request)
    if watch is None:
        return {}
    pid = getattr(watch.scheme, "pid", "self")
    idle_bytes = _resident_bytes(pid, "VmRSS")
    calls = call_each(watch, variant_of(request), request["message_bytes"])
    peak_bytes = _resident_bytes(pid, "VmHWM")
    figures = {
        "idle_bytes": idle_bytes,
        "peak_over_idle_bytes": peak_bytes - idle_bytes if peak_bytes and idle_bytes else None,
    }
    if isinstance(watch.scheme, NativeProbes):
        for operation, arguments in calls.items():
            figures[f"stack_{operation}_bytes"] = watch.scheme.stack_bytes(operation, arguments)
    return figures
