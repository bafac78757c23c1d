"""Verifications a second at each number of threads and batch size, for a native scheme."""

import statistics

from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.schemes import Request, open_scheme, quiet_heartbeat, variant_of
from pqcinblock.plugin import NativeProbes

CASES = 32
POINT_NS = 60_000_000


def perform(request: Request, beat: Heartbeat) -> list[tuple[int, int, float]]:
    watch = open_scheme(request)
    if watch is None or not isinstance(watch.scheme, NativeProbes):
        return []
    beat = quiet_heartbeat(beat)
    plan = RoundPlan(
        CASES, minimum_runs=1, warm_up=0, cap_s=0.1, message_bytes=request["message_bytes"]
    )
    trial = Round(watch, variant_of(request), plan, beat)
    verify_ns = statistics.median(trial.run().samples_ns["verify"])
    rates = []
    for threads, batch_size in request["points"]:
        batches = max(1, round(POINT_NS / (verify_ns * batch_size)))
        elapsed_ns = watch.scheme.time_batches(trial.cases, threads, batch_size, batches)
        rates.append((threads, batch_size, batches * batch_size * 1e9 / elapsed_ns))
        beat()
    return rates
