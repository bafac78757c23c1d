"""P2MR with public key recovery: its elliptic-curve leaf shows a signature, and no key or script.

That takes a variant of BIP 340 which cannot be verified in batches. The scheme's leaf is P2MR's.
"""

from pqcinblock.chains.bitcoin.design import Signing
from pqcinblock.chains.bitcoin.designs.p2mr import P2mr, control_bytes
from pqcinblock.chains.bitcoin.spends import is_by_one_key
from pqcinblock.chains.bitcoin.weight import Witness, stack_bytes
from pqcinblock.core.counts import Spend


class P2mrWithRecovery(P2mr):
    name = "p2mr-pkr"
    source = "Delving Bitcoin 2603, post 1 of 2026-06-06"

    def curve_witness(self, spend: Spend, signing: Signing) -> Witness:
        if not is_by_one_key(spend):  # The recoverable leaf has no script.
            return self.witness(spend, signing)
        return Witness(stack_bytes(spend, [signing.signature_bytes, control_bytes(signing.depth)]))
