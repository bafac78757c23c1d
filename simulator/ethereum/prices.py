"""The gas that verifying one signature costs: from a proposal, or from measured time."""

import math
from typing import NamedTuple

from pqcinblock.chains.schemes import is_named, parts_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets import catalogue
from pqcinblock.datasets.verification_gas import PublishedPrice, published_prices
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.scenario import EthereumConditions
from pqcinblock.simulator.shared import proofs

# EIP-8052's figure for Falcon's recovery mode, which is in no standard.
RECOVERABLE_SIGNATURE_BYTES = {"Falcon-512": 1292, "Falcon-padded-512": 1292}


class Price(NamedTuple):
    source: str
    gas: int
    key_bytes: int
    signature_bytes: int
    calls: int = 1
    fallback: str = ""


def changes_nothing(profile: SignatureProfile) -> bool:
    """ECDSA on secp256k1 is what Ethereum has: its key is recovered, never carried."""
    return catalogue.is_same_signature(profile.variant, catalogue.RECOVER)


def fair_gas(conditions: EthereumConditions, profile: SignatureProfile) -> dict[str, int]:
    """A precompile's price by measured time: against ECRECOVER (as EIP-7951), or at a rate."""
    verify_ms = profile.verify.mean_ms
    recover_ms = max(conditions.baselines[catalogue.RECOVER].verify.mean_ms, 1e-6)
    return {
        "ecrecover": math.ceil(gas.ECRECOVER_GAS * (verify_ms / recover_ms)),
        "rate": math.ceil(verify_ms * 1e3 * conditions.scenario.signature.mgas_per_s),
    }


def _chosen_price(conditions: EthereumConditions, profile: SignatureProfile) -> Price:
    rules, published = conditions.scenario.signature, published_prices(profile.variant)
    is_chosen = not rules.verify_gas_for or any(is_named(n, profile) for n in rules.verify_gas_for)
    source, sizes = rules.verify_gas if is_chosen else "auto", profile.whole_sizes
    if isinstance(source, int):
        return Price("given", source, *sizes)
    if source == "auto":
        source = next(iter(published), "ecrecover")
    if source in published:
        own: PublishedPrice = published[source]
        return Price(
            source, own.gas, own.key_bytes or sizes[0], own.signature_bytes or sizes[1], own.calls
        )
    if source in (by_time := fair_gas(conditions, profile)):
        return Price(source, by_time[source], *sizes)
    fallback = f"{source} does not price the scheme, so its gas follows its measured time"
    return Price("ecrecover", by_time["ecrecover"], *sizes, fallback=fallback)


def verification_price(conditions: EthereumConditions, profile: SignatureProfile) -> Price:
    """The chosen source, or measured time where that source does not price the scheme."""
    if conditions.scenario.aggregation.is_on and proofs.is_proven(profile):
        return Price(
            "eip-8288", gas.TRIPLE_FRAME_GAS + gas.TRIPLE_PROOF_GAS, *profile.whole_sizes, 0
        )
    price = _chosen_price(conditions, profile)
    if conditions.scenario.signature.key != "recovered":
        return price
    if signature_bytes := RECOVERABLE_SIGNATURE_BYTES.get(profile.variant):
        return price._replace(key_bytes=0, signature_bytes=signature_bytes)
    return price._replace(
        fallback=price.fallback or "The scheme has no key recovery, so it carries its key"
    )


def fallback_of(conditions: EthereumConditions, scheme: Scheme) -> str:
    profiles = (p.profile for p in parts_of(conditions, scheme) if not changes_nothing(p.profile))
    fallbacks = (verification_price(conditions, profile).fallback for profile in profiles)
    return proofs.fallback_of(conditions, scheme) or next(filter(None, fallbacks), "")
