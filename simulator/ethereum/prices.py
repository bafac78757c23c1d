"""The gas that verifying one signature costs: from a proposal, or from measured time."""

import math
from typing import NamedTuple

from pqcinblock.datasets import catalogue
from pqcinblock.datasets.verification_gas import published_gas
from pqcinblock.records import SignatureProfile
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.scenario import EthereumConditions


class Price(NamedTuple):
    source: str
    gas: int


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
    published = published_gas(profile.variant)
    prices = published | fair_gas(conditions, profile)
    source: str = conditions.scenario.signature.verify_gas
    if source == "auto":
        source = next(iter(published), "ecrecover")
    if source not in prices:
        source = "ecrecover"
    return Price(source, prices[source])
