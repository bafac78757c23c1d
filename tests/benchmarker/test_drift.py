"""Turns with the baseline, on an invented machine whose speed changes."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import pqcinblock
from pqcinblock.benchmarker.turns import take_turns
from pqcinblock.commands.compare import comparison
from pqcinblock.core import steady_times
from pqcinblock.core.records import Measurement, Target, Turns
from pqcinblock.plugin import Variant
from pqcinblock.results.benchmark_tables import benchmark_tables
from pqcinblock.results.measurements import at_one_speed
from support import ROOT

BASELINE_MS = 0.04


def measured(random, name="T", quiet_ms=0.02, slope=0.5, rounds=8, turns=12, by="toy"):
    """A neighbour slows the baseline by half for most of some rounds."""
    samples, taken = [], []
    for number in range(rounds):
        is_busy = random.random(turns) < (0.9 if number and random.random() < 0.6 else 0.1)
        slowdown = np.where(is_busy, 1.5, 1.0)
        taken.append(Turns(np.full(turns, 10), BASELINE_MS * slowdown))
        own = quiet_ms * random.lognormal(0, 0.02) * slowdown.repeat(10) ** slope
        samples.append(own * random.lognormal(0, 0.02, own.size))
    variant = Variant(name, "t", 1)
    target = Target(variant, ((by, variant),), 32)
    return Measurement(target, {"verify": tuple(samples)}, {}, "", {"verify": tuple(taken)})


@pytest.mark.parametrize("slope", [0, 0.5, 1])
def test_steady_times_are_those_of_the_quiet_machine_however_far_a_scheme_follows_it(slope):
    random = np.random.default_rng(1)
    runs = at_one_speed([measured(random, slope=slope) for _ in range(100)])
    timings = [steady_times.best_timing(run, "verify") for run in runs]
    assert np.median([abs(timing.mean_ms / 0.02 - 1) for timing in timings]) < 0.01
    assert np.median([timing.half_width for timing in timings]) < 0.04
    assert np.mean([low < 0.02 < high for low, high in (t.interval_ms for t in timings)]) >= 0.9


def test_the_summary_keeps_the_times_as_measured_and_adds_the_ratio():
    random = np.random.default_rng(2)
    runs = at_one_speed([measured(random, "secp256k1-ECDSA", BASELINE_MS, 1), measured(random)])
    table = benchmark_tables(runs, 1500, ())["benchmark/summary"].set_index("variant")
    own = table.loc["T"]
    assert own["mean_ms"] == runs[1].samples_ms("verify").mean() > 1.05 * own["steady_ms"]
    assert 0.47 < own["ratio_low"] < 0.5 < own["ratio_high"] < 0.53
    assert table.loc["secp256k1-ECDSA", ["ratio", "ratio_low", "ratio_high"]].tolist() == [1, 1, 1]


def test_the_baselines_own_slope_is_not_fitted():
    """These samples belie the slope of 1, so a fit would give another mean."""
    fitted, known = (
        at_one_speed([measured(np.random.default_rng(4), "secp256k1-ECDSA", slope=0, by=by)])[0]
        for by in ("toy", "libsecp256k1")
    )
    slowdowns = np.concatenate([each.baseline_ms for each in known.turns["verify"]]) / BASELINE_MS
    expected_ms = np.mean(known.samples_ms("verify") / slowdowns.repeat(10))
    assert steady_times.best_timing(known, "verify").mean_ms == pytest.approx(expected_ms)
    assert steady_times.best_timing(fitted, "verify").mean_ms == pytest.approx(0.02, rel=0.03)


def test_a_stall_is_left_out_only_where_the_scheme_cannot_have_caused_it():
    (run,) = at_one_speed([measured(np.random.default_rng(5), slope=0)])
    run.rounds_ms["verify"][2][7] += run.samples_ms("verify").sum()
    assert steady_times.best_timing(run, "verify").mean_ms == pytest.approx(0.04, rel=0.03)
    even = replace(run, has_even_work=True)
    assert steady_times.best_timing(even, "verify").mean_ms == pytest.approx(0.02, rel=0.03)


def test_too_few_turns_leave_the_samples_as_they_are():
    (run,) = at_one_speed([measured(np.random.default_rng(3), rounds=3, turns=5)])
    assert steady_times.best_timing(run, "verify").mean_ms == run.samples_ms("verify").mean()


@pytest.mark.parametrize(("call_ns", "lead_in", "turn_ms"), [(20_000, 1, 4), (1_000_000, 0, 25)])
def test_turns_are_short_and_the_cold_call_of_a_fast_one_is_no_sample(call_ns, lead_in, turn_ms):
    asked, readings = [], iter(range(100, 10**6, 2))

    def time_calls(count):
        asked.append(count)
        return [call_ns + 5000] + [call_ns] * (count - 1)

    taken = take_turns(time_calls, 5000, gauge=lambda: next(readings), call_ns=call_ns)
    assert len(taken.samples_ns) == 5000
    assert (max(taken.samples_ns) == call_ns) == bool(lead_in)
    assert taken.turns == [(count - lead_in, 101 + 2 * turn) for turn, count in enumerate(asked)]
    assert (max(asked) - lead_in) * call_ns <= turn_ms * 1e6


def test_an_operation_that_its_cap_stops_has_a_dozen_turns():
    taken = take_turns(lambda count: [10**6] * count, 5000, 1, 0.12, lambda: 1, call_ns=10**6)
    assert taken.turns == [(10, 1)] * 12


def test_a_measuring_worker_holds_no_numpy():
    """Its threads and its memory would be measured with the scheme."""
    modules = "pqcinblock.benchmarker.worker, pqcinblock.benchmarker.tasks.benchmark"
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("others_cores", [0, 0.6])
def test_a_comparison_says_when_a_side_had_a_busy_machine(others_cores):
    quiet = pqcinblock.load(ROOT / "tests/fixtures/format-1")
    measurements = [replace(m, others_cores=others_cores) for m in quiet.measurements]
    quiet = replace(quiet, measurements=[replace(m, others_cores=0) for m in measurements])
    said = " ".join(comparison([quiet, replace(quiet, name="later", measurements=measurements)])[1])
    assert ("busy during later," in said) == bool(others_cores)


@pytest.mark.parametrize(
    ("slowdown", "machine", "verdict"),
    [(1, "same", "slower"), (1.5, "same", "no difference"), (1.5, "other", "slower")],
)
def test_a_small_difference_is_not_trusted_where_the_machines_speed_changed(
    slowdown, machine, verdict
):
    """The scheme takes 8 % longer, which a neighbour that slows the baseline by half can cause."""
    random, stored = np.random.default_rng(6), pqcinblock.load(ROOT / "tests/fixtures/format-1")
    first, second = (measured(random, quiet_ms=ms, slope=0) for ms in (0.02, 0.0216))
    turns = (Turns(t.samples, slowdown * t.baseline_ms) for t in first.turns["verify"])
    second = replace(second, turns={"verify": tuple(turns)})
    elsewhere = stored.manifest.model_copy(
        update={"machine": stored.manifest.machine | {"cpu": "Another"}}
    )
    manifest = stored.manifest if machine == "same" else elsewhere
    tables, warnings = comparison(
        [
            replace(stored, name="a", measurements=at_one_speed([first])),
            replace(stored, name="b", measurements=at_one_speed([second]), manifest=manifest),
        ]
    )
    is_doubted = verdict == "no difference"
    assert tables["compare"][["verdict", "speed_gap"]].to_numpy().tolist() == [
        [verdict, pytest.approx(0.5 * is_doubted)]
    ]
    assert (tables["compare"]["ci_low"].item() < 1) == is_doubted
    assert ("by up to 50 %" in " ".join(warnings)) == is_doubted
