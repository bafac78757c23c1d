"""One signature for several inputs: a script names another input that must be spent with it.

No byte layout is published, so the witness of a linked input is the scenario's `spend.link_bytes`.
An attacker links nothing, so the worst blocks stay the output's.
"""

from collections.abc import Sequence

from pqcinblock.chains.bitcoin.design import Sharing
from pqcinblock.core.counts import Spend


class OpCiv(Sharing):
    source = "OP_CIV; Optech 2025-11-07"
    reads = ("spend.link_bytes",)


class SameKey(OpCiv):
    name = "same-key"

    def split(self, spends: Sequence[Spend]) -> tuple[Sequence[Spend], Sequence[Spend]]:
        signed = [spend for spend in spends if not spend.repeats_key]
        linked = [spend for spend in spends if spend.repeats_key]
        return signed, linked


class WholeTransaction(OpCiv):
    name = "transaction"

    def split(self, spends: Sequence[Spend]) -> tuple[Sequence[Spend], Sequence[Spend]]:
        """The input that needs the most signatures signs."""
        ordered = sorted(spends, reverse=True)
        return ordered[:1], ordered[1:]
