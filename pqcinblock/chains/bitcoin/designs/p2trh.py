"""Pay-to-Taproot-Hash: P2TRv2 with a hash of the output key, so a coin at rest shows no point.

Its key path recovers that key from the signature, so every size is P2TRv2's. That takes a variant
of BIP 340 which cannot be verified in batches. The hash's tag and the witness version are ours.
"""

from pqcinblock.chains.bitcoin import scripts
from pqcinblock.chains.bitcoin.designs.p2trv2 import P2trV2


class P2trHash(P2trV2):
    name = "p2trh"
    source = "Delving Bitcoin 2603, post 17, and 2749, post 1 of 2026-07-27"
    version = 5

    def program_of(self, output_key: bytes) -> bytes:
        return scripts.tagged_hash("TapHash", output_key)
