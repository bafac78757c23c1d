"""A leaf of a Pay-to-Merkle-Root output: Taproot without its key path.

The BIP has no post-quantum signature. An opcode that checks one, under tapscript's budget, is
assumed for every scheme.
"""

from pqcinblock.chains.bitcoin import tapscript
from pqcinblock.chains.bitcoin.design import Output, Signing
from pqcinblock.chains.bitcoin.weight import Witness, stack_bytes
from pqcinblock.chains.worst_blocks import Attack, WorstBlocks
from pqcinblock.core.counts import Spend

CONTROL_BYTE, BRANCH_HASH_BYTES = 1, 32  # The control block has no internal key.


class P2mr(Output):
    name = "p2mr"
    source = "BIP 360, draft 0.12.1 of 2026-07-24; bitcoin/bips 7fe0b034"
    reads = ("spend.depth",)

    def witness(self, spend: Spend, signing: Signing) -> Witness:
        items = [
            *tapscript.signature_lengths(spend, signing),
            tapscript.script_bytes(spend, signing),
            CONTROL_BYTE + BRANCH_HASH_BYTES * signing.depth,
        ]
        witness = Witness(stack_bytes(spend, items), tapscript.scheme_bytes(spend, signing))
        return tapscript.padded(witness, spend, signing)

    def worst_blocks(self, signing: Signing, weight_limit: int, attack: Attack) -> WorstBlocks:
        return tapscript.worst_blocks(signing, weight_limit, attack)
