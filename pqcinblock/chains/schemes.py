"""A scheme as a scenario has it: with changed figures, or mixed with others."""

from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.scenario import SchemeChanges
from pqcinblock.core.records import Scheme, SignatureProfile, Timing
from pqcinblock.datasets.hash_based import is_hash_based
from pqcinblock.datasets.profiles import canonical_name

HASH_BASED = "hash-based"
"""In a scenario's `covers`, every scheme of that kind."""
OWN_FIGURES = {
    "scheme.public_key_bytes": lambda profile: profile.whole_sizes[0],
    "scheme.signature_bytes": lambda profile: profile.whole_sizes[1],
    "scheme.verify_ms": lambda profile: profile.verify.mean_ms,
}


class Part(NamedTuple):
    profile: SignatureProfile
    share: float
    """Of the transactions that have left today's signatures."""


def is_named(name: str, profile: SignatureProfile) -> bool:
    return canonical_name(name).casefold() in (profile.name.casefold(), profile.variant.casefold())


def is_allowed(conditions: Conditions[Any, Any], profile: SignatureProfile) -> bool:
    """By the scenario's own list. Its designs may cover fewer."""
    patterns = [canonical_name(pattern).casefold() for pattern in conditions.scenario.covers]
    if not patterns or (HASH_BASED in patterns and is_hash_based(profile)):
        return True
    return any(fnmatchcase(profile.variant.casefold(), pattern) for pattern in patterns)


def _changed(profile: SignatureProfile, changes: SchemeChanges) -> SignatureProfile:
    if not (changes.public_key_bytes or changes.signature_bytes or changes.verify_ms):
        return profile
    return replace(
        profile,
        variant="",  # It is no longer the set that a proposal prices.
        public_key_bytes=changes.public_key_bytes or profile.public_key_bytes,
        signature_bytes=changes.signature_bytes or profile.signature_bytes,
        verify=Timing(changes.verify_ms) if changes.verify_ms else profile.verify,
    )


def parts_of(conditions: Conditions[Any, Any], scheme: Scheme) -> list[Part]:
    """The scheme itself comes first. Today's has no parts."""
    if scheme is None:
        return []
    if scheme.status == "classical":
        return [Part(scheme, 1.0)]
    scenario = conditions.scenario
    others = [Part(conditions.others[n], share) for n, share in scenario.mix.by_scheme.items()]
    rest = max(0.0, 1 - sum(part.share for part in others))
    return [Part(_changed(scheme, scenario.scheme), rest), *(part for part in others if part.share)]


def profiles_of(conditions: Conditions[Any, Any], scheme: Scheme) -> list[SignatureProfile]:
    """Those of the mix that anybody uses."""
    return [part.profile for part in parts_of(conditions, scheme) if part.share]


def shares_of(
    conditions: Conditions[Any, Any], scheme: Scheme, adoption: float
) -> list[tuple[Scheme, float]]:
    """Who signs, each with its share of the transactions. Today's signatures come last."""
    if scheme is None or not adoption:
        return [(None, 1.0)]
    own = [(profile, adoption * share) for profile, share in parts_of(conditions, scheme)]
    return [*own, (None, 1 - adoption)]


def lead_of(conditions: Conditions[Any, Any], scheme: SignatureProfile) -> SignatureProfile:
    return parts_of(conditions, scheme)[0].profile


def blend_of(
    conditions: Conditions[Any, Any],
    scheme: Scheme,
    as_run: Callable[[SignatureProfile], SignatureProfile] = lambda profile: profile,
) -> Scheme:
    """One profile with the times of the whole mix. `as_run` gives each scheme's on the chain."""
    parts = [Part(as_run(profile), share) for profile, share in parts_of(conditions, scheme)]
    if len(parts) < 2:
        return parts[0].profile if parts else None
    shares = np.array([part.share for part in parts])
    means, deviations, signing = np.array(
        [(p.verify.mean_ms, p.verify.std_ms, p.sign_ms) for p, _ in parts]
    ).T
    mean_ms = float(shares @ means)
    std_ms = float(np.sqrt(shares @ (deviations**2 + (means - mean_ms) ** 2)))
    sign = Timing(float(shares @ signing))
    powers = [p.verify_watts or np.nan for p, _ in parts]
    watts = float(shares * means @ powers / (mean_ms or np.nan))
    return replace(
        parts[0].profile,
        verify=Timing(mean_ms, std_ms),
        sign=sign,
        verify_watts=watts if watts > 0 else None,
    )
