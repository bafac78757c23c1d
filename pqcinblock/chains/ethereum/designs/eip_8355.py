"""Precompiles for the three sets of ML-DSA, with their standard keys."""

from pqcinblock.chains.ethereum.design import PublishedVerifier

MESSAGE_GAS = 6  # For each word, and the message is one hash.
VERIFY_GAS = {
    "ML-DSA-44": 6500 + MESSAGE_GAS,
    "ML-DSA-65": 9000 + MESSAGE_GAS,
    "ML-DSA-87": 13_500 + MESSAGE_GAS,
}


class Eip8355(PublishedVerifier):
    name = "eip-8355"
    source = "EIP-8355; ethereum/EIPs 958e6aa4"
    gas_by_variant = VERIFY_GAS
    is_automatic = True
