"""Our tables of the benchmark: summaries, the hash model, and the KEMs' handshakes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core import stats
from pqcinblock.core.records import Measurement, Target
from pqcinblock.core.steady_times import best_timing
from pqcinblock.datasets import catalogue
from pqcinblock.datasets.hash_based import standard_parameters

Row = dict[str, Any]
CLASSICAL_KEM = "X25519"
TCP_IP_HEADER_BYTES = 40


def target_columns(target: Target) -> Row:
    variant = target.variant
    return {
        "provider": target.provider,
        "family": variant.family,
        "variant": variant.name,
        "level": variant.level,
    }


def _steady_columns(measurement: Measurement, operation: str, baseline: Measurement | None) -> Row:
    """The ratio's interval joins those of its two means, which come from separate processes."""
    timing = best_timing(measurement, operation)
    low_ms, high_ms = timing.interval_ms or (math.nan, math.nan)
    columns = {"steady_ms": timing.mean_ms, "steady_low_ms": low_ms, "steady_high_ms": high_ms}
    ratio = spread = math.nan
    if baseline and (verifying := best_timing(baseline, "verify")).mean_ms:
        ratio = timing.mean_ms / verifying.mean_ms
        spread = math.exp(math.hypot(*(math.log1p(t.half_width) for t in (timing, verifying))))
    if (measurement, operation) == (baseline, "verify"):
        spread = 1
    return columns | {"ratio": ratio, "ratio_low": ratio / spread, "ratio_high": ratio * spread}


def _summary_rows(measurement: Measurement, baseline: Measurement | None) -> Iterator[Row]:
    target = measurement.target
    lengths = measurement.sizes_bytes.get("signature", np.array([np.nan]))
    most_samples = max(
        measurement.samples_ms(operation).size for operation in measurement.rounds_ms
    )
    for operation, rounds in measurement.rounds_ms.items():
        samples = measurement.samples_ms(operation)
        mean, deviation = samples.mean(), samples.std(ddof=1) if samples.size > 1 else math.nan
        median, p95, p99 = np.quantile(samples, [0.5, 0.95, 0.99])
        low, high = stats.pooled_interval(rounds)
        yield target_columns(target) | {
            "operation": operation,
            "message_bytes": target.message_bytes,
            "n": samples.size,
            "mean_ms": mean,
            "std_ms": deviation,
            "median_ms": median,
            "p95_ms": p95,
            "p99_ms": p99,
            "min_ms": samples.min(),
            "ci_low_ms": low,
            "ci_high_ms": high,
            "public_key_bytes": measurement.mean_bytes("public_key"),
            "secret_key_bytes": measurement.mean_bytes("secret_key"),
            "signature_bytes": measurement.mean_bytes("signature"),
            "signature_min_bytes": lengths.min(),
            "signature_max_bytes": lengths.max(),
            "signature_declared_bytes": target.variant.signature_bytes,
            "cv": deviation / mean if mean else math.nan,
            "outliers": stats.count_outliers(samples),
            "rounds": len(rounds),
            "capped": samples.size < most_samples,
            "signing": measurement.signing,
            **_steady_columns(measurement, operation, baseline),
        }


def _summary(measurements: Sequence[Measurement], baseline: Measurement | None) -> pd.DataFrame:
    return pd.DataFrame([row for m in measurements for row in _summary_rows(m, baseline)])


def _kem_summary(measurements: Sequence[Measurement]) -> pd.DataFrame:
    table = _summary(measurements, None).rename(columns={"signature_bytes": "ciphertext_bytes"})
    return table.filter(regex="^(?!sign|message|ratio)")


def packets_of(flight_bytes: float, mtu_bytes: int) -> int:
    return math.ceil(flight_bytes / (mtu_bytes - TCP_IP_HEADER_BYTES))


def _handshakes(measurements: Sequence[Measurement], mtu_bytes: int) -> pd.DataFrame:
    """One peer sends a fresh public key, and the other answers with a ciphertext."""
    rows = []
    for measurement in measurements:
        flights = [measurement.mean_bytes(name) or 0 for name in ("public_key", "signature")]
        costs = {
            "bytes": sum(flights),
            "packets": sum(packets_of(size, mtu_bytes) for size in flights),
            "time_ms": sum(best_timing(measurement, op).mean_ms for op in measurement.rounds_ms),
        }
        rows.append(target_columns(measurement.target) | {"mtu_bytes": mtu_bytes} | costs)
    table = pd.DataFrame(rows)
    reference = next((row for row in rows if row["variant"] == CLASSICAL_KEM), None)
    for cost in ("bytes", "packets", "time_ms") if reference else ():
        table[f"added_{cost}"] = table[cost] - (reference or {})[cost]
    return table


def _hash_model_rows(
    measurements: Sequence[Measurement], step_ns: Sequence[float]
) -> Iterator[Row]:
    """How well counting hashes, as for a scheme with no implementation, predicts a real one."""
    for measurement in measurements if step_ns else ():
        if parameters := standard_parameters(measurement.target.variant.name):
            hashes, measured_ms = parameters.verifying(), best_timing(measurement, "verify").mean_ms
            yield target_columns(measurement.target) | {
                "compressions": sum(hashes),
                "predicted_ms": hashes.time_ms(step_ns),
                "measured_ms": measured_ms,
                "error": hashes.time_ms(step_ns) / measured_ms - 1,
            }


def benchmark_tables(
    measurements: Sequence[Measurement], mtu_bytes: int, hash_step_ns: Sequence[float]
) -> dict[str, pd.DataFrame]:
    kems = [m for m in measurements if m.target.variant.kind == "kem"]
    signatures = [m for m in measurements if m not in kems]
    ecdsa = next((m for m in signatures if m.target.variant.name == catalogue.ECDSA), None)
    return {
        "benchmark/summary": _summary([m for m in signatures if not m.target.baseline_only], ecdsa),
        "benchmark/baseline": _summary([m for m in signatures if m.target.baseline_only], ecdsa),
        "benchmark/hash-model": pd.DataFrame(_hash_model_rows(signatures, hash_step_ns)),
        "benchmark/kem": _kem_summary(kems),
        "benchmark/kem-handshake": _handshakes(kems, mtu_bytes),
    }
