"""What is measured on request."""

import pandas as pd
import pytest

import pqcinblock
from pqcinblock.commands.paper import _other_parameters
from pqcinblock.core.records import Target
from pqcinblock.pipeline.stages.crowding import slowdown_row
from pqcinblock.pipeline.stages.scaling import scaling_rows, speedups
from pqcinblock.plugin import Variant
from support import QUICK_BENCHMARK, SMALL

pytestmark = pytest.mark.toolchain
HYBRID = "secp256k1-Schnorr+ML-DSA-44"


@pytest.fixture(scope="module")
def extras(once):
    flags = (
        *("--kem", "--tls", "--watts", 5, "--measure-jobs", 2),
        "--memory",
        "--threads",
        2,
        "--batch-size",
        1,
        32,
        "--message-size",
        32,
        65536,
    )
    chosen = ("--sign", "MAYO-5", HYBRID)
    return once("extras", *chosen, *QUICK_BENCHMARK[:-1], "--rounds", 1, *flags)[0]


def test_each_extra_has_its_chart(extras):
    names = ("message-size", "threads", "batch-size", "memory", "kem", "kem-handshake")
    for name in (*names, "tls", "energy"):
        assert (extras / "benchmark" / "graphs" / f"{name}.pdf").stat().st_size > 1000


def test_handshakes(extras):
    table = pd.read_csv(extras / "benchmark/kem-handshake.csv").set_index("variant")
    costs = table[["bytes", "packets", "added_bytes", "added_packets"]]
    assert costs.loc["X25519+ML-KEM-768"].tolist() == [1184 + 1088 + 64, 2, 1184 + 1088, 0]
    assert costs.loc["ML-KEM-1024"].tolist() == [3136, 4, 3072, 2]
    assert {"BIKE-L1", "BIKE-L3", "BIKE-L5", "ML-KEM-512"} < set(table.index)
    assert costs.loc["sntrup761", "bytes"] == 1158 + 1039


def test_what_two_jobs_do_to_a_time_is_recorded(extras):
    (row,) = pd.read_csv(extras / "benchmark/measure-jobs.csv").to_dict("records")
    assert row["jobs"] == 2
    assert 0.005 < row["alone_ms"] < 1  # One verification, not a batch of them.
    assert "Measuring on 2 cores at once changed" in (extras / "notes.csv").read_text()


def test_a_time_that_company_raises_by_a_tenth_is_reported_so():
    row = slowdown_row([(40_000, 43_000), (40_000, 45_000), (40_000, 44_000)])
    assert (row["alone_ms"], row["together_ms"], row["slowdown"]) == pytest.approx(
        (0.04, 0.044, 1.1)
    )
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((1.038, 1.162), abs=0.001)


def test_four_threads_at_three_times_the_rate_are_75_percent_efficient():
    rates = {(1, 8): [90, 110], (4, 8): [150, 150], (1, 64): [100, 100], (4, 64): [290, 310]}
    rows = scaling_rows(Target(Variant("T", "t", 1), (), 32), rates, "per_s")
    assert [row["efficiency"] for row in rows] == [1, 0.375, 1, 0.75]
    assert speedups(rates) == {1: 1, 4: 3}


def test_mayo_5_needs_a_stack_of_about_a_megabyte(extras):
    row = pd.read_csv(extras / "benchmark/memory.csv").set_index("variant").loc["MAYO-5"]
    assert 200_000 < row["stack_sign_bytes"] < 8_000_000


def test_scaling_covers_each_number_of_threads_and_batch_size(extras):
    table = pd.read_csv(extras / "benchmark/scaling.csv").query("variant == 'MAYO-5'")
    assert set(zip(table["threads"], table["batch_size"], strict=True)) == {
        (1, 1),
        (2, 1),
        (1, 32),
        (2, 32),
    }
    rates = table.set_index(["threads", "batch_size"])["verifications_per_s"]
    single = pd.read_csv(extras / "benchmark/summary.csv").query("operation == 'verify'")
    verify_ms = single.query("variant == 'MAYO-5'")["median_ms"].iloc[0]
    assert 0.2 < rates[1, 32] * verify_ms / 1e3 < 5  # The two loops time the same calls.
    assert f"No scaling for {HYBRID}" in (extras / "notes.csv").read_text()


def test_signing_is_scaled_too(extras):
    table = pd.read_csv(extras / "benchmark/signing-scaling.csv").query("variant == 'MAYO-5'")
    rates = table.set_index(["threads", "batch_size"])["signatures_per_s"]
    single = pd.read_csv(extras / "benchmark/summary.csv").query("operation == 'sign'")
    sign_ms = single.query("variant == 'MAYO-5'")["median_ms"].iloc[0]
    assert set(rates.index) == {(1, 1), (2, 1), (1, 32), (2, 32)}
    assert 0.2 < rates[1, 32] * sign_ms / 1e3 < 5  # The two loops time the same calls.


def test_the_paper_notes_that_mayo_has_changed(extras):
    notes = _other_parameters(pqcinblock.load(extras))
    assert "liboqs 0.12, where MAYO-5 had other parameters" in next(notes)


def test_a_hybrid_is_simulated_with_both_sizes_and_kems_are_not(extras):
    results = pqcinblock.run(
        input_file=extras, model=1, scenario="mainnet", runs_simulator=1, set=SMALL
    )
    schemes = results.table("schemes").set_index("variant")
    assert schemes.loc[HYBRID, ["public_key_bytes", "signature_bytes"]].tolist() == [1344, 2484]
    assert set(results.simulation["variant"]) == {"today", "MAYO-5", HYBRID}


def test_every_provider_feeds_the_simulator():
    providers = ["liboqs", "openssl", "rustcrypto"]
    results = pqcinblock.run(
        sign="ML-DSA-44",
        provider=providers,
        runs=6,
        rounds=1,
        model=1,
        scenario="paper",
        runs_simulator=2,
    )
    assert set(results.simulation["variant"]) == {f"ML-DSA-44@{name}" for name in providers}
