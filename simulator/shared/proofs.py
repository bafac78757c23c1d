"""One proof in place of a block's signatures: what both chains share."""

from typing import Any, TypeVar

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.scenario import MainnetScenario
from pqcinblock.chains.schemes import parts_of
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets.hash_based import worst_factor_of
from pqcinblock.simulator.costs import Verification

Costs = TypeVar("Costs", bound=Any)
NO_PROVER = "No prover is published for the scheme, so a hash-based scheme's figures are assumed"


def fallback_of(conditions: Conditions[Any, Any], scheme: Scheme) -> str:
    if not conditions.scenario.aggregation.is_on:
        return ""
    profiles = (part.profile for part in parts_of(conditions, scheme))
    return NO_PROVER if any(map(_lacks_prover, filter(is_proven, profiles))) else ""


def is_proven(profile: SignatureProfile) -> bool:
    return profile.status != "classical"


def _lacks_prover(profile: SignatureProfile) -> bool:
    return worst_factor_of(profile) is None


def as_relayed(costs: Costs) -> Costs:
    """Before there is a proof, a wallet makes each signature and a node checks it."""
    own = costs.own_signatures + costs.proven_signatures
    relayed: Costs = costs._replace(own_signatures=own, proven_signatures=0)
    return relayed


def verification(scenario: MainnetScenario, proofs: Any) -> Verification:
    """On one thread, and never from a cache."""
    one_core_ms = proofs * scenario.aggregation.verify_ms
    return Verification(one_core_ms, one_core_ms / scenario.node.speed)


def proving(scenario: MainnetScenario, signatures: float, interval_s: float) -> dict[str, float]:
    """For a block with this many proven signatures."""
    if not scenario.aggregation.is_on:
        return {}
    proving_s = signatures / scenario.aggregation.prove_signatures_per_s
    return {"proving_s": proving_s, "proving_load": proving_s / interval_s}
