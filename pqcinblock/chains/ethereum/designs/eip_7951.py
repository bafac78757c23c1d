"""P256VERIFY, the precompile for ECDSA on P-256. It is live since Fusaka."""

from pqcinblock.chains.ethereum.design import Price, PublishedVerifier, Yardsticks
from pqcinblock.core.records import SignatureProfile

VERIFY_GAS = {"P-256": 6900}
KEY_BYTES = 64  # Both coordinates.
SIGNATURE_BYTES = 64  # Plain r and s, not DER.


class Eip7951(PublishedVerifier):
    name = "eip-7951"
    source = "EIP-7951; ethereum/EIPs f767a1e8"
    gas_by_variant = VERIFY_GAS
    is_automatic = True

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        price = super().price(profile, yardsticks)
        return price._replace(key_bytes=KEY_BYTES, signature_bytes=SIGNATURE_BYTES)
