"""An output that commits straight to the key, with no script tree.

The draft is for one ML-DSA-65 key, and its scenario covers no other. The layout serves any
scheme, and a spend that needs a script shows it as under P2WSH.
"""

from pqcinblock.chains.bitcoin import tapscript
from pqcinblock.chains.bitcoin.design import Output, Signing
from pqcinblock.chains.bitcoin.weight import Witness, stack_bytes
from pqcinblock.chains.worst_blocks import Attack, WorstBlocks
from pqcinblock.core.counts import Spend

PROGRAM_BYTES = 32


class KeyOutput(Output):
    name = "key"
    source = "An unnumbered draft for witness version 3; Delving Bitcoin 2422, as of August 2026"

    def witness(self, spend: Spend, signing: Signing) -> Witness:
        items = tapscript.signature_lengths(spend, signing)
        scheme_bytes = tapscript.scheme_bytes(spend, signing)
        keys = [signing.key_bytes]
        if signing.hybrid:
            keys.append(tapscript.SCHNORR_KEY_BYTES)

        is_by_one_key = spend._replace(repeats_key=0) == Spend()
        if not is_by_one_key:
            items.append(tapscript.script_bytes(spend, signing))
        elif sum(keys) > PROGRAM_BYTES:
            items += keys
        else:  # The output holds the key itself, as in Taproot.
            scheme_bytes = signing.signature_bytes
        return tapscript.padded(Witness(stack_bytes(spend, items), scheme_bytes), spend, signing)

    def worst_blocks(self, signing: Signing, weight_limit: int, attack: Attack) -> WorstBlocks:
        return tapscript.worst_blocks(signing, weight_limit, attack)
