"""Real ECDSA signatures in ABI-encoded calldata."""

import hashlib

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from eth_abi import encode

from pqcinblock.chains.ethereum.inner_signatures import count_in

ORDER = ec.SECP256K1().group_order
SELECTOR, ADDRESS = bytes.fromhex("d505accf"), "0x" + "5a" * 20


def halves(number):
    scheme = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
    key = ec.derive_private_key(number + 1, ec.SECP256K1())
    r, s = utils.decode_dss_signature(key.sign(b"permit", scheme))
    return r.to_bytes(32), min(s, ORDER - s).to_bytes(32)


def packed(number):
    return b"".join(halves(number)) + b"\x1b"


@pytest.mark.parametrize(
    ("types", "values", "count"),
    [
        ("address uint256 uint8 bytes32 bytes32", (ADDRESS, 10**18, 27, *halves(0)), 1),
        ("bytes32 bytes32 uint8", (*halves(1), 28), 1),
        ("address bytes", (ADDRESS, packed(2)), 1),
        ("bytes", (packed(3) + packed(4) + packed(5),), 3),
        ("bytes", (SELECTOR + encode(["bytes"], [packed(6)]),), 1),
        ("bytes bytes", (packed(7), packed(7)), 1),
        ("uint256 address uint256", (27, ADDRESS, 10**18), 0),
        ("uint256", (65,), 0),
    ],
    ids=["permit", "v last", "order", "safe", "nested", "repeated", "amounts", "cut short"],
)
def test_signatures_are_counted_by_their_shape(types, values, count):
    assert count_in(SELECTOR + encode(types.split(), values)) == count


def test_hashes_are_not_taken_for_signatures():
    assert count_in(b"".join(hashlib.sha256(bytes([n])).digest() for n in range(256))) == 0
