"""P256VERIFY, the precompile for ECDSA on P-256. It is live since Fusaka."""

from pqcinblock.chains.ethereum.design import Price, PublishedVerifier, Yardsticks
from pqcinblock.core.records import SignatureProfile

VERIFY_GAS = {"P-256": 6900}
KEY_BYTES = 64  # Both coordinates.
SIGNATURE_BYTES = 64  # Plain r and s, not DER.
HALF_BYTES = 32


class Eip7951(PublishedVerifier):
    name = "eip-7951"
    source = "EIP-7951; ethereum/EIPs f767a1e8"
    gas_by_variant = VERIFY_GAS
    is_automatic = True

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        price = super().price(profile, yardsticks)
        return price._replace(key_bytes=KEY_BYTES, signature_bytes=SIGNATURE_BYTES)

    def encode(self, key: bytes, signature: bytes) -> tuple[bytes, bytes]:
        # Stored results must open where no cryptographic library is installed.
        from cryptography.hazmat.primitives.asymmetric import ec, utils

        point = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key).public_numbers()
        halves = utils.decode_dss_signature(signature)
        return _joined(point.x, point.y), _joined(*halves)

    def decode(self, key: bytes, signature: bytes) -> tuple[bytes, bytes]:
        from cryptography.hazmat.primitives.asymmetric import utils

        compressed = bytes([2 + key[-1] % 2]) + key[:HALF_BYTES]
        r, s = signature[:HALF_BYTES], signature[HALF_BYTES:]
        return compressed, utils.encode_dss_signature(int.from_bytes(r), int.from_bytes(s))


def _joined(first: int, second: int) -> bytes:
    return first.to_bytes(HALF_BYTES) + second.to_bytes(HALF_BYTES)
