"""Ethereum as it is: gas, the base fee, gossip and the attestation deadline."""
