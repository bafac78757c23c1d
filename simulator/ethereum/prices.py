"""The gas that verifying one signature costs: from a proposal, or from measured time."""

import math
from typing import NamedTuple

from pqcinblock.datasets import catalogue
from pqcinblock.datasets.verification_gas import published_prices
from pqcinblock.records import Scheme, SignatureProfile
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.scenario import EthereumConditions


class Price(NamedTuple):
    source: str
    gas: int
    key_bytes: int
    signature_bytes: int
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


def verification_price(conditions: EthereumConditions, profile: SignatureProfile) -> Price:
    """The chosen source, or measured time where that source does not price the scheme."""
    published, chosen = published_prices(profile.variant), conditions.scenario.signature.verify_gas
    source = next(iter(published), "ecrecover") if chosen == "auto" else chosen
    key_bytes, signature_bytes = profile.whole_sizes
    if own := published.get(source):
        return Price(
            source, own.gas, own.key_bytes or key_bytes, own.signature_bytes or signature_bytes
        )
    by_time = fair_gas(conditions, profile)
    if source in by_time:
        return Price(source, by_time[source], key_bytes, signature_bytes)
    fallback = f"{source} does not price the scheme, so its gas follows its measured time"
    return Price("ecrecover", by_time["ecrecover"], key_bytes, signature_bytes, fallback)


def fallback_of(conditions: EthereumConditions, scheme: Scheme) -> str:
    if scheme is None or changes_nothing(scheme):
        return ""
    return verification_price(conditions, scheme).fallback
