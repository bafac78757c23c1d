"""Signatures where Segregated Witness has them: each input's own, in the transaction's witness."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from pqcinblock.chains.bitcoin import weight
from pqcinblock.chains.bitcoin.design import Aggregator, BitcoinCosts, Sharing, Signing
from pqcinblock.chains.worst_blocks import Attack, WorstBlocks
from pqcinblock.core.counts import BitcoinCounts, Spend

SOURCE = "BIP 141 and BIP 144; bitcoin/bips 7fe0b034"


class NoSharing(Sharing):
    name, source = "none", SOURCE

    def split(self, spends: Sequence[Spend]) -> tuple[Sequence[Spend], Sequence[Spend]]:
        return spends, ()


class NoAggregation(Aggregator):
    name, source = "none", SOURCE

    def costs(self, tx: BitcoinCounts, signing: Signing) -> BitcoinCosts:
        signed, linked = signing.sharing.split(tx.spends)
        witness_bytes = weight.MARKER_AND_FLAG_BYTES + tx.kept_witness_bytes
        scheme_bytes = signatures = 0
        for spend, count in Counter(signed).items():
            witness = _witness(spend, signing)
            witness_bytes += count * witness.size_bytes
            scheme_bytes += count * witness.scheme_bytes
            signatures += count * spend.signatures
        for spend, count in Counter(linked).items():
            witness_bytes += count * signing.sharing.link_bytes(spend, signing)

        witness = weight.Witness(witness_bytes, scheme_bytes)
        size_bytes, tx_weight = weight.size_and_weight(tx, witness, signing.discount)
        return BitcoinCosts(
            txs=1,
            weight=tx_weight,
            size_bytes=size_bytes,
            relay_bytes=size_bytes,
            inputs=tx.inputs,
            linked_inputs=len(linked),
            own_signatures=signatures,
            schnorr_signatures=signatures if signing.hybrid else 0,
        )

    def worst_blocks(self, signing: Signing, weight_limit: int, attack: Attack) -> WorstBlocks:
        return signing.output.worst_blocks(signing, weight_limit, attack)


@lru_cache(maxsize=1024)
def _witness(spend: Spend, signing: Signing) -> weight.Witness:
    """Thousands of real transactions have fewer than a hundred distinct spends."""
    output = signing.output
    return (output.curve_witness if signing.is_by_curve else output.witness)(spend, signing)
