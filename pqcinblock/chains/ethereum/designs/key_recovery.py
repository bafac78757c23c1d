"""Falcon-512 with a longer signature, from which the verifier recovers the key.

It is in no standard and in no draft: EIP-8052 has it only inside an HTML comment.
"""

from pqcinblock.chains.ethereum.design import KeyCosts, KeyRule, Price, Signing
from pqcinblock.chains.ethereum.gas import TxColumns
from pqcinblock.core.records import SignatureProfile
from pqcinblock.datasets.catalogue import FALCON_512

SIGNATURE_BYTES = 1292


class RecoveredKey(KeyRule):
    name = "recovered"
    source = "A comment in EIP-8052; ethereum/EIPs f767a1e8"
    why_not_executed = "no provider recovers Falcon's key"

    def covers(self, profile: SignatureProfile) -> bool:
        return profile.variant in FALCON_512

    def encoded(self, price: Price, profile: SignatureProfile) -> Price:
        return price._replace(key_bytes=0, signature_bytes=SIGNATURE_BYTES)

    def costs(self, txs: TxColumns, signing: Signing) -> KeyCosts:
        return KeyCosts()
