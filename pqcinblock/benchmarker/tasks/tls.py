"""One round of TLS handshakes: one group with every certificate, in shuffled order."""

import random
import statistics
from typing import Any

from pqcinblock.algorithms import tls
from pqcinblock.benchmarker.gauge import Gauge, baseline_gauge
from pqcinblock.benchmarker.harness import WARM_UP_SHARE, Heartbeat, RoundPlan
from pqcinblock.benchmarker.schemes import Request
from pqcinblock.benchmarker.turns import take_turns


def _measure(
    endpoints: tls.Endpoints, plan: RoundPlan, gauge: Gauge | None, beat: Heartbeat
) -> dict[str, Any]:
    flights: list[tuple[int, ...]] = []

    def time_calls(count: int) -> list[int]:
        handshakes = [endpoints.handshake() for _ in range(count)]
        flights.extend(each.flights_bytes for each in handshakes)
        beat()
        return [each.elapsed_ns for each in handshakes]

    take_turns(time_calls, plan.warm_up, cap_s=WARM_UP_SHARE * plan.cap_s)
    taken = take_turns(time_calls, plan.runs, plan.minimum_runs, plan.cap_s, gauge)
    return vars(taken) | {"flights_bytes": list(map(statistics.fmean, zip(*flights, strict=True)))}


def perform(request: Request, beat: Heartbeat) -> dict[str, Any]:
    plan = RoundPlan(**request["plan"])
    endpoints = {name: tls.Endpoints(tls.Credentials(name)) for name in tls.SIGNATURES}
    result = {"library": tls.version(), "unavailable": tls.UNAVAILABLE, "pairs": []}
    # OpenSSL keeps its usual groups when it does not know the one that it is given.
    if endpoints["P-256"].handshake().group.casefold() != request["openssl_group"].casefold():
        lacking = {request["group"]: f"{tls.version()} has no such TLS group"}
        return result | {"unavailable": lacking}
    gauge, order = baseline_gauge(), random.sample(list(endpoints), len(endpoints))
    measured = {name: _measure(endpoints[name], plan, gauge, beat) for name in order}
    pairs = [{"group": request["group"], "signature": name, **measured[name]} for name in endpoints]
    return result | {"pairs": pairs}
