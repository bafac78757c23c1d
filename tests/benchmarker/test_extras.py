"""What is measured on request."""

import pandas as pd
import pytest

import pqcinblock
from pqcinblock.analysis.paper import _other_parameters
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
    assert row["slowdown"] == pytest.approx(row["together_ms"] / row["alone_ms"])
    assert "Measuring on 2 cores at once changed" in (extras / "notes.csv").read_text()


def test_mayo_5_needs_a_stack_of_about_a_megabyte(extras):
    row = pd.read_csv(extras / "benchmark/memory.csv").set_index("variant").loc["MAYO-5"]
    assert 200_000 < row["stack_sign_bytes"] < 8_000_000


def test_scaling_is_relative_to_one_thread(extras):
    table = pd.read_csv(extras / "benchmark/scaling.csv").query("variant == 'MAYO-5'")
    assert set(zip(table["threads"], table["batch_size"], strict=True)) == {
        (1, 1),
        (2, 1),
        (1, 32),
        (2, 32),
    }
    rates = table.set_index(["threads", "batch_size"])["verifications_per_s"]
    efficiency = table.query("threads == 2 and batch_size == 32")["efficiency"].item()
    assert efficiency == pytest.approx(rates[2, 32] / rates[1, 32] / 2)
    single = pd.read_csv(extras / "benchmark/summary.csv").query("operation == 'verify'")
    verify_ms = single.query("variant == 'MAYO-5'")["median_ms"].iloc[0]
    assert 0.2 < rates[1, 32] * verify_ms / 1e3 < 5  # The two loops time the same calls.
    assert f"No scaling for {HYBRID}" in (extras / "notes.csv").read_text()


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
