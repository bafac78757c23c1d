"""One round of TLS handshakes: every group with every certificate, in shuffled order."""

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
    unavailable, gauge = tls.unavailable(), baseline_gauge()
    credentials = {
        name: tls.Credentials(name) for name in tls.SIGNATURES if name not in unavailable
    }
    pairs = [
        (group, name) for group in tls.GROUPS if group not in unavailable for name in credentials
    ]
    measured = {
        (group, name): _measure(tls.Endpoints(group, credentials[name]), plan, gauge, beat)
        for group, name in random.sample(pairs, len(pairs))
    }
    return {
        "library": tls.version(),
        "unavailable": unavailable,
        "pairs": [{"group": g, "signature": name, **measured[g, name]} for g, name in pairs],
    }
