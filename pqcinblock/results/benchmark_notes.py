"""What a reader must know before trusting a benchmark's numbers."""

from collections.abc import Iterator

import numpy as np

from pqcinblock.core.manifest import Manifest
from pqcinblock.core.names import listed
from pqcinblock.core.records import Measurement
from pqcinblock.core.steady_times import best_timing, is_sure
from pqcinblock.results.benchmark_tables import crowding_table
from pqcinblock.results.energy import measured_power
from pqcinblock.results.measurements import Benchmark

BUSY = "The machine was busy"
BUSY_CORES = 0.25
UNSTABLE_HALF_WIDTH = 0.15
SHARED_SLOWDOWN = 0.02


def _instability(measurement: Measurement) -> str | None:
    """Why the mean of the operation that nodes run is uncertain, if it is."""
    if not best_timing(measurement, measurement.node_operation).half_width > UNSTABLE_HALF_WIDTH:
        return None
    rounds = measurement.rounds_ms[measurement.node_operation]
    medians = [np.median(samples) for samples in rounds]
    if max(medians) > (1 + UNSTABLE_HALF_WIDTH) * min(medians):
        return "its speed changed between processes, as with a shared or throttled CPU"
    return "a few very slow samples, as from interrupts, move the mean; the median is steadier"


def _precision_notes(benchmark: Benchmark, precision: float | None) -> Iterator[str]:
    widths = [
        (m.target.variant.name, best_timing(m, m.node_operation).half_width)
        for m in benchmark.measurements
        if precision and not is_sure(m, precision)
    ]
    if precision and widths:
        each = ", ".join(f"{n} (±{w:.1%})" if w > 0 else f"{n} (one round)" for n, w in widths)
        yield f"These never reached ±{100 * precision:g}%: {each}. Raise --runs and --rounds."


def _crowding_notes(benchmark: Benchmark, jobs: int) -> Iterator[str]:
    for row in crowding_table(benchmark, jobs).to_dict("records"):
        slowdown, low, high = (row[name] - 1 for name in ("slowdown", "ci_low", "ci_high"))
        is_shared = low > 0 and slowdown > SHARED_SLOWDOWN
        warning = " The cores are shared, so times are too high." * is_shared
        yield (
            f"Measuring on {jobs} cores at once changed the baseline's time by {slowdown:+.1%} "
            f"({low:+.1%} to {high:+.1%}).{warning}"
        )


def _request_notes(benchmark: Benchmark, manifest: Manifest) -> Iterator[str]:
    yield from _precision_notes(benchmark, manifest.settings.get("precision"))
    yield from _crowding_notes(benchmark, manifest.settings.get("measure_jobs", 1))
    if benchmark.tls and (lacking := benchmark.tls[0].unavailable):
        yield f"No library here offers a TLS handshake with {', '.join(lacking)}."
    probed = {manifest.subject_of(u) for u in manifest.units.benchmark if u.task == "energy"}
    for measurement in benchmark.measurements:
        if all(measured_power(benchmark, measurement.target, op) for op in measurement.rounds_ms):
            probed.discard(measurement.target.variant.name)
    if probed:
        yield f"The counters gave no power above idle for operations of {listed(sorted(probed))}."


def benchmark_notes(benchmark: Benchmark, manifest: Manifest) -> Iterator[str]:
    yield from _request_notes(benchmark, manifest)
    if benchmark.others_cores > BUSY_CORES:
        yield (
            f"{BUSY}: other programs used {benchmark.others_cores:.1f} cores "
            "during the benchmark, so its times may be high."
        )
    causes: dict[str, list[str]] = {}
    for measurement in benchmark.measurements:
        if cause := _instability(measurement):
            causes.setdefault(cause, []).append(measurement.target.variant.name)
    for cause, names in causes.items():
        yield f"Unstable (±{UNSTABLE_HALF_WIDTH:.0%} or more): {listed(names)}. Cause: {cause}."
    if any(unit.task == "scaling" for unit in manifest.units.benchmark):
        targets = [m.target for m in benchmark.measurements if m.target.variant.kind == "signature"]
        scaled = {(target.variant, target.provider) for target in benchmark.scaling}
        lacking = [
            t for t in targets if not t.baseline_only and (t.variant, t.provider) not in scaled
        ]
        if lacking:
            names = [f"{target.variant.name} ({target.provider})" for target in lacking]
            yield f"No scaling for {listed(names)}: only schemes in our native loops have it."
