"""A verifier in EVM code, which needs no fork. The gas is its authors' own figure."""

from pqcinblock.chains.ethereum.design import PublishedVerifier

FALCON_GAS = 3_900_000 + 900_000  # The second part is for input in NIST's encoding.
VERIFY_GAS = {
    "Falcon-512": FALCON_GAS,
    "Falcon-padded-512": FALCON_GAS,
    "ML-DSA-44": 8_100_000,  # Its expanded key is not modelled.
}


class EvmVerifier(PublishedVerifier):
    name = "evm"
    source = "ZKNoxHQ/ETHFALCON 03ed0d60 and ZKNoxHQ/ETHDILITHIUM 6c515470"
    gas_by_variant = VERIFY_GAS
