"""A precompile for Falcon-512, with signatures in their own encoding."""

from pqcinblock.chains.ethereum.design import PublishedVerifier
from pqcinblock.datasets.catalogue import FALCON_512

BASE_GAS = 1465
MESSAGE_GAS = 6  # For each word, and the message is one hash.


class Eip7619(PublishedVerifier):
    name = "eip-7619"
    source = "EIP-7619; ethereum/EIPs f767a1e8"
    gas_by_variant = dict.fromkeys(FALCON_512, BASE_GAS + MESSAGE_GAS)
