"""One proof in place of a block's signatures: what both chains' designs share."""

from dataclasses import replace
from typing import Any, Protocol, Self, TypeVar

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.design import Design
from pqcinblock.chains.figures import Figures
from pqcinblock.chains.scenario import MainnetScenario
from pqcinblock.chains.signers import Time, Verification
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets.hash_based import is_hash_based

NO_PROVER = "No prover is published for the scheme, so a hash-based scheme's figures are assumed"


class ProofDesign(Design):
    reads = ("aggregation.p*", "aggregation.verify_ms")


def with_prover(conditions: Conditions[Any, Any], scheme: Scheme) -> Conditions[Any, Any]:
    """The scheme's measured proofs in place of the assumed ones.

    They are of the most signatures that were proven at once. A proof grows little with more.
    """
    scenario = conditions.scenario
    proof = scheme.aggregate if scheme and scheme.status != "classical" else None
    if not (proof and scenario.aggregation.measured):
        return conditions
    measured = {
        "aggregation.proof_bytes": proof.proof_bytes,
        "aggregation.verify_ms": proof.verify_ms,
        "aggregation.prove_signatures_per_s": proof.signatures / proof.prove_s,
    }
    if "validators.proof_bytes" in scenario.key_names():
        measured["validators.proof_bytes"] = proof.proof_bytes
    return replace(conditions, scenario=scenario.changed(measured))


def mode_for(scenario: MainnetScenario, profile: SignatureProfile) -> str:
    """A classical signature is smaller than its share of a proof, so none is proven."""
    return "none" if profile.status == "classical" else scenario.aggregation.mode


def fallback_of(scenario: MainnetScenario, profile: SignatureProfile) -> str:
    is_assumed = mode_for(scenario, profile) != "none" and not is_hash_based(profile)
    return NO_PROVER if is_assumed else ""


class SignatureCounts(Protocol):
    @property
    def own_signatures(self) -> float: ...

    @property
    def proven_signatures(self) -> float: ...

    def _replace(self, *, own_signatures: float, proven_signatures: float) -> Self: ...


Counted = TypeVar("Counted", bound=SignatureCounts)


def as_relayed(costs: Counted) -> Counted:
    """Before there is a proof, a wallet makes each signature and a node checks it."""
    own = costs.own_signatures + costs.proven_signatures
    return costs._replace(own_signatures=own, proven_signatures=0)


def verification(scenario: MainnetScenario, proofs: Time) -> Verification[Time]:
    """On one thread, and never from a cache."""
    one_core_ms = proofs * scenario.aggregation.verify_ms
    return Verification(one_core_ms, one_core_ms / scenario.node.speed)


def proving(scenario: MainnetScenario, signatures: float, interval_s: float) -> Figures:
    """For a block with this many proven signatures."""
    if not signatures:
        return {}
    proving_s = signatures / scenario.aggregation.prove_signatures_per_s
    return {"proving_s": proving_s, "proving_load": proving_s / interval_s}
