"""Today's spends, with ECDSA and Schnorr signatures. No key chooses them."""

from pqcinblock.chains.bitcoin import tapscript
from pqcinblock.chains.bitcoin.design import BitcoinCosts, Carrier, Signing
from pqcinblock.chains.worst_blocks import Attack, WorstBlocks
from pqcinblock.core.counts import BitcoinCounts


class Today(Carrier):
    source = "BIP 141 and BIP 340 to 342; bitcoin/bips 7fe0b034"

    def costs(self, tx: BitcoinCounts, signing: Signing) -> BitcoinCosts:
        """As it was mined."""
        return BitcoinCosts(
            txs=1,
            weight=tx.weight,
            size_bytes=tx.size_bytes,
            relay_bytes=tx.size_bytes,
            inputs=tx.inputs,
            ecdsa_signatures=tx.ecdsa_signatures,
            schnorr_signatures=tx.schnorr_signatures,
        )

    def worst_blocks(self, signing: Signing, weight_limit: int, attack: Attack) -> WorstBlocks:
        return tapscript.worst_blocks(signing, weight_limit, attack)
