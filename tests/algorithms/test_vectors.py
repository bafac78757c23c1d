"""Other people's vectors, through our providers."""

import csv
import json

import pytest

from pqcinblock.algorithms import liboqs, openssl, rustcrypto, secp256k1
from pqcinblock.algorithms.liboqs_loader import import_wrapper
from pqcinblock.benchmarker.stopwatch import Stopwatch

pytestmark = pytest.mark.toolchain
ML_DSA = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
SLH_DSA = ["SHA2-192s", "SHA2-256f", "SHAKE-128f", "SHAKE-192s", "SHAKE-256f"]


def cases(data, name):
    found = json.loads((data / "vectors" / f"{name}.json").read_text())["cases"]
    assert {case["valid"] for case in found} == {True, False}
    return [
        {k: v if k in ("valid", "note") else bytes.fromhex(v) for k, v in c.items()} for c in found
    ]


def verify_internal(name, key, message, signature):
    return rustcrypto.load(name).time_calls("verify_internal", [(key, message, signature)])[0][1]


@pytest.mark.parametrize("name", ML_DSA)
def test_ml_dsa_in_every_provider(data, name):
    # The vectors have a context, which the timed functions leave empty.
    with import_wrapper().Signature(name) as in_liboqs:
        for case in cases(data, name):
            key, message, context, signature = (
                case[k] for k in ("public_key", "message", "context", "signature")
            )
            prefixed = bytes([0, len(context)]) + context + message
            in_openssl = openssl.load(name)
            in_openssl.options = (context,)
            verdicts = [
                in_liboqs.verify_with_ctx_str(message, signature, context, key),
                verify_internal(name, key, prefixed, signature),
                in_openssl.verify(key, message, signature),
            ]
            assert verdicts == [case["valid"]] * 3, case["note"]


@pytest.mark.parametrize("name", [f"SLH-DSA-{suffix}" for suffix in SLH_DSA])
def test_slh_dsa(data, name):
    for case in cases(data, name):
        verdict = verify_internal(name, case["public_key"], case["message"], case["signature"])
        assert verdict == case["valid"], case["note"]


def test_the_timed_slh_dsa_is_the_pure_mode_of_the_tested_one():
    watch = Stopwatch(rustcrypto.load("SLH-DSA-SHA2-128f"))
    key, secret = watch.call("keypair")
    signature = watch.call("sign", secret, b"message")
    assert verify_internal("SLH-DSA-SHA2-128f", key, b"\0\0message", signature)
    assert not Stopwatch(liboqs.load("SPHINCS+-SHA2-128f-simple")).call(
        "verify", key, b"message", signature
    )


@pytest.mark.parametrize("provider", [liboqs, rustcrypto])
@pytest.mark.parametrize("name", ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"])
def test_ml_kem(data, provider, name):
    watch = Stopwatch(provider.load(name))
    for case in cases(data, name):
        assert (
            watch.call("decapsulate", case["secret_key"], case["ciphertext"])
            == case["shared_secret"]
        )


def test_bip_340(data):
    watch = Stopwatch(secp256k1.load("secp256k1-Schnorr"))
    with (data / "vectors" / "bip340-test-vectors.csv").open() as file:
        rows = list(csv.DictReader(file))
    verdicts = [
        watch.call(
            "verify", *(bytes.fromhex(row[k]) for k in ("public key", "message", "signature"))
        )
        for row in rows
    ]
    assert verdicts == [row["verification result"] == "TRUE" for row in rows]
