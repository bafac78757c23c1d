"""The tables of --tls: what was measured, what follows on a network, and what is lacking."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core.records import Measurement, Target
from pqcinblock.core.steady_times import best_timing
from pqcinblock.plugin import Variant
from pqcinblock.results.benchmark_tables import packets_of
from pqcinblock.results.measurements import at_one_speed, turns_of
from pqcinblock.results.units import Handshakes, TlsRound

FLIGHTS = ("client_hello_bytes", "server_bytes", "client_finished_bytes")
INITIAL_WINDOW_PACKETS = 10  # RFC 6928
HANDSHAKE_ROUND_TRIPS = 2  # TCP's, then TLS 1.3's.
OPERATION = "verify"
"""A handshake's times pass for a signature's, so that they are steadied in the same way."""


def round_trips(flights_packets: Sequence[int]) -> int:
    """Until the client may send. TCP doubles its window with each further round trip."""
    windows = (math.ceil(math.log2(n / INITIAL_WINDOW_PACKETS + 1)) for n in flights_packets[:2])
    return HANDSHAKE_ROUND_TRIPS + sum(count - 1 for count in windows)


def _measurement(rounds: Sequence[Handshakes]) -> Measurement:
    times_ms = tuple(np.array(each.samples_ns) / 1e6 for each in rounds)
    turns = {OPERATION: tuple(turns_of(each.turns) for each in rounds)} if rounds[0].turns else {}
    return Measurement(Target(Variant("TLS", "", 1), (), 0), {OPERATION: times_ms}, {}, "", turns)


def _rows(rounds: Sequence[TlsRound], mtu_bytes: int) -> Iterator[dict[str, Any]]:
    by_pair = list(zip(*(each.pairs for each in rounds), strict=True))
    for pair, measurement in zip(by_pair, at_one_speed([*map(_measurement, by_pair)]), strict=True):
        timing = best_timing(measurement, OPERATION)
        low_ms, high_ms = timing.interval_ms or (math.nan, math.nan)
        flights = np.mean([each.flights_bytes for each in pair], axis=0).round().astype(int)
        packets = [packets_of(size, mtu_bytes) for size in flights]
        yield {
            "group": pair[0].group,
            "signature": pair[0].signature,
            "handshake_ms": timing.mean_ms,
            "ci_low_ms": low_ms,
            "ci_high_ms": high_ms,
            "n": measurement.samples_ms(OPERATION).size,
            "client_bytes": flights[0] + flights[2],
            **dict(zip(FLIGHTS, flights, strict=True)),
            "mtu_bytes": mtu_bytes,
            "packets": sum(packets),
            "round_trips": round_trips(packets),
            "library": rounds[0].library,
        }


def tls_tables(
    rounds: Sequence[TlsRound], mtu_bytes: int, rtts_ms: Sequence[float]
) -> dict[str, pd.DataFrame]:
    if not rounds:
        return {}
    rows = list(_rows(rounds, mtu_bytes))
    latencies = [
        {name: row[name] for name in ("group", "signature", "round_trips")}
        | {"rtt_ms": rtt_ms, "total_ms": row["handshake_ms"] + row["round_trips"] * rtt_ms}
        | {"basis": "derived"}
        for row in rows
        for rtt_ms in rtts_ms
    ]
    lacking = rounds[0].unavailable.items()
    return {
        "benchmark/tls": pd.DataFrame(rows),
        "benchmark/tls-latency": pd.DataFrame(latencies),
        "benchmark/tls-unavailable": pd.DataFrame(lacking, columns=["name", "reason"]),
    }
