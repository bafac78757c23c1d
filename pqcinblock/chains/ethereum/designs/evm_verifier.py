"""A verifier in EVM code, which needs no fork. The gas is its authors' own, and none is audited."""

from dataclasses import replace

from pqcinblock.chains.ethereum.design import Price, PublishedVerifier, Yardsticks
from pqcinblock.core.records import SignatureProfile, Timing
from pqcinblock.datasets.catalogue import FALCON_512

VERIFY_GAS = dict.fromkeys(FALCON_512, 726_898) | {"ML-DSA-44": 1_226_311}
ML_DSA_KEY_BYTES = 20_545  # Expanded. As a contract's code, it costs 4.11M gas.
FALCON_VECTOR_BYTES, FALCON_SALT_BYTES = 1024, 40  # 512 coefficients of 16 bits.


class EvmVerifier(PublishedVerifier):
    name = "evm"
    source = "fireblocks-labs/evm-ml-dsa-verifier cca262b5; ZKNoxHQ/ETHFALCON 1d28bed4, VERSION.md"
    gas_by_variant = VERIFY_GAS
    why_not_executed = "its verifier is not shipped; give the compiled contract to --verifier"

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        price = super().price(profile, yardsticks)
        if profile.variant not in FALCON_512:
            return price._replace(key_bytes=ML_DSA_KEY_BYTES)
        signature_bytes = FALCON_SALT_BYTES + FALCON_VECTOR_BYTES
        return price._replace(key_bytes=FALCON_VECTOR_BYTES, signature_bytes=signature_bytes)

    def as_run(self, profile: SignatureProfile, yardsticks: Yardsticks) -> SignatureProfile:
        """A check is executed gas, so the measured time has no bearing on it."""
        check_ms = VERIFY_GAS[profile.variant] / yardsticks.execution_mgas_per_s / 1e3
        return replace(profile, verify=Timing(check_ms))
