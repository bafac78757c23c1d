"""The baseline whose verification takes turns with every operation. Workers import it."""

from typing import NamedTuple


class Baseline(NamedTuple):
    variant: str
    provider: str
    message_bytes: int


BASELINE = Baseline("secp256k1-ECDSA", "libsecp256k1", 32)
