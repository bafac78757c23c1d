import pytest
from OpenSSL import SSL

import pqcinblock
from pqcinblock.algorithms import tls
from pqcinblock.pipeline.stages.tls import round_trips


@pytest.mark.toolchain
def test_the_flights_grow_by_the_standards_sizes():
    results = pqcinblock.run(
        sign="secp256k1-ECDSA", tls=True, runs=2, rounds=2, warm_up=0, mtu=576, runs_simulator=0
    )
    table = results.table("benchmark/tls").set_index(["signature", "group"])
    assert len(table) == 25
    assert (table["ci_low_ms"] < table["handshake_ms"]).all()
    own, sizes = table.loc["ML-DSA-44"], ["client_bytes", "server_bytes"]
    assert (own.loc["X25519+ML-KEM-768", sizes] - own.loc["X25519", sizes]).tolist() == (
        pytest.approx([1184, 1088], abs=1)
    )
    # A key and two signatures: the certificate's and the handshake's (FIPS 204, table 2).
    larger = table.loc[("ML-DSA-87", "X25519")]
    grown = larger["server_bytes"] - own.loc["X25519", "server_bytes"]
    assert grown == pytest.approx(2592 - 1312 + 2 * (4627 - 2420), abs=2)
    assert (larger["packets"], larger["round_trips"]) == (
        1 + -(-larger["server_bytes"] // 536) + 1,
        3,
    )
    latency = results.table("benchmark/tls-latency").set_index(["signature", "group", "rtt_ms"])
    derived = latency.loc[("ML-DSA-87", "X25519", 50)]
    assert (derived["total_ms"], derived["basis"]) == (larger["handshake_ms"] + 150, "derived")
    assert {"sntrup761", "Falcon-512"} < set(results.table("benchmark/tls-unavailable")["name"])


def test_the_client_checks_the_certificate():
    credentials = tls.Credentials("P-256")
    credentials.root_pem = tls.Credentials("P-256").root_pem
    with pytest.raises(SSL.Error, match="certificate verify failed"):
        tls.Endpoints(credentials).handshake()


@pytest.mark.parametrize(("packets", "trips"), [(10, 2), (11, 3), (30, 3), (31, 4)])
def test_a_flight_beyond_the_initial_window_waits_for_acknowledgements(packets, trips):
    assert round_trips([1, packets, 1]) == trips
