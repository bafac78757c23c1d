"""Chooses the designs under which a scenario puts a scheme on Ethereum."""

from dataclasses import dataclass

from pqcinblock.chains.ethereum.design import Price, Signing, Verifier, Yardsticks
from pqcinblock.chains.ethereum.designs import (
    AGGREGATORS,
    ENVELOPES,
    KEY_RULES,
    KEY_STORES,
    VERIFIERS,
)
from pqcinblock.chains.ethereum.designs.today import ECRECOVER, Today
from pqcinblock.chains.ethereum.scenario import AUTO, EthereumConditions, SignatureRules
from pqcinblock.chains.schemes import is_named, parts_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets import catalogue

TODAY = Today()


@dataclass(frozen=True)
class GivenPrice(Verifier):
    """A precompile at the user's own number of gas."""

    gas: int

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        return Price("given", self.gas, *profile.whole_sizes)


def yardsticks_of(conditions: EthereumConditions) -> Yardsticks:
    ecrecover_ms = conditions.baselines[catalogue.RECOVER].verify.mean_ms
    return Yardsticks(ecrecover_ms, conditions.scenario.signature.mgas_per_s)


def _choose_verifier(rules: SignatureRules, profile: SignatureProfile) -> tuple[Verifier, str]:
    choice = rules.verify_gas
    if rules.verify_gas_for and not any(is_named(name, profile) for name in rules.verify_gas_for):
        choice = AUTO
    if isinstance(choice, int):
        return GivenPrice(choice), ""
    if choice != AUTO:
        return VERIFIERS.choose(choice, profile)
    for verifier in VERIFIERS.by_name.values():
        if verifier.is_automatic and verifier.covers(profile):
            return verifier, ""
    return VERIFIERS.default, ""


def signing_of(conditions: EthereumConditions, scheme: Scheme) -> Signing:
    scenario, rules = conditions.scenario, conditions.scenario.signature
    today = Signing(
        carrier=TODAY,
        verifier=VERIFIERS.default,
        keys=KEY_RULES.default,
        store=KEY_STORES.default,
        envelope=ENVELOPES.default,
        price=ECRECOVER,
        fork=scenario.gas,
        first_use=rules.first_use,
        keeps_ecdsa=True,
        compression=scenario.gossip.compression,
    )
    if scheme is None or TODAY.covers(scheme):
        return today

    verifier, verifier_fallback = _choose_verifier(rules, scheme)
    keys, keys_fallback = KEY_RULES.choose(rules.key, scheme)
    store, store_fallback = KEY_STORES.choose(rules.store, scheme)
    envelope, envelope_fallback = ENVELOPES.choose(rules.bytes, scheme)
    carrier, carrier_fallback = AGGREGATORS.choose(scenario.aggregation.mode, scheme)

    price = keys.encoded(verifier.price(scheme, yardsticks_of(conditions)), scheme)
    fallback = verifier_fallback or keys_fallback or store_fallback or envelope_fallback
    # A carrier that sets its own price overrules the other designs, and so their fallbacks too.
    price = carrier.price(price._replace(fallback=fallback), scheme)
    return today._replace(
        carrier=carrier,
        verifier=verifier,
        keys=keys,
        store=store,
        envelope=envelope,
        price=price._replace(fallback=carrier_fallback or price.fallback),
        keeps_ecdsa=scenario.hybrid,
    )


def fallback_of(conditions: EthereumConditions, scheme: Scheme) -> str:
    """Of a mix, the first that any of its schemes has."""
    parts = parts_of(conditions, scheme)
    fallbacks = (signing_of(conditions, part.profile).price.fallback for part in parts)
    return next(filter(None, fallbacks), "")
