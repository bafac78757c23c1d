"""Falcon-512 in two precompiles, and its mode with key recovery."""

from pqcinblock.chains.design import StandIn
from pqcinblock.chains.ethereum.design import (
    KeyCosts,
    KeyRule,
    Price,
    PublishedVerifier,
    Signing,
    Yardsticks,
)
from pqcinblock.chains.ethereum.gas import TxColumns
from pqcinblock.core.records import SignatureProfile

SOURCE = "EIP-8052; ethereum/EIPs f767a1e8"
VARIANTS = ("Falcon-512", "Falcon-padded-512")
HASH_TO_POINT_GAS, CORE_GAS = 1000, 2000
PADDED_SIGNATURE_BYTES = 666
RECOVERABLE_SIGNATURE_BYTES = 1292  # From a comment in the draft; the mode is in no standard.


class Eip8052(PublishedVerifier):
    name, source = "eip-8052", SOURCE
    gas_by_variant = dict.fromkeys(VARIANTS, HASH_TO_POINT_GAS + CORE_GAS)
    is_automatic = True

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        price = super().price(profile, yardsticks)._replace(calls=2)
        if profile.variant == "Falcon-512":
            return price._replace(signature_bytes=PADDED_SIGNATURE_BYTES)
        return price


class RecoveredKey(KeyRule):
    name, source = "recovered", SOURCE

    def covers(self, profile: SignatureProfile) -> bool:
        return profile.variant in VARIANTS

    def stand_in(self, profile: SignatureProfile) -> StandIn:
        return StandIn("carried", "The scheme has no key recovery, so it carries its key")

    def encoded(self, price: Price, profile: SignatureProfile) -> Price:
        return price._replace(key_bytes=0, signature_bytes=RECOVERABLE_SIGNATURE_BYTES)

    def costs(self, txs: TxColumns, signing: Signing) -> KeyCosts:
        return KeyCosts()
