"""Verifications a second at each number of threads and batch size, for a native scheme."""

import os
import statistics

from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.schemes import Request, open_scheme, quiet_heartbeat, variant_of
from pqcinblock.plugin import NativeProbes

CASES = 32
POINT_NS = 60_000_000
Points = list[tuple[int, int, float]]
"""Threads, batch size, and calls a second."""


def rates_of(operation: str, request: Request, beat: Heartbeat) -> Points:
    watch = open_scheme(request)
    if watch is None or not isinstance(watch.scheme, NativeProbes):
        return []
    beat, message_bytes = quiet_heartbeat(beat), request["message_bytes"]
    plan = RoundPlan(CASES, minimum_runs=1, warm_up=0, cap_s=0.1, message_bytes=message_bytes)
    trial = Round(watch, variant_of(request), plan, beat)
    call_ns, inputs = statistics.median(trial.run().samples_ns[operation]), trial.cases
    if operation == "sign":
        _, key = watch.call("keypair")
        inputs = [(key, os.urandom(message_bytes)) for _ in range(CASES)]
    rates = []
    for threads, batch_size in request["points"]:
        batches = max(1, round(POINT_NS / (call_ns * batch_size)))
        elapsed_ns = watch.scheme.time_batches(operation, inputs, threads, batch_size, batches)
        rates.append((threads, batch_size, batches * batch_size * 1e9 / elapsed_ns))
        beat()
    return rates


def perform(request: Request, beat: Heartbeat) -> Points:
    return rates_of("verify", request, beat)
