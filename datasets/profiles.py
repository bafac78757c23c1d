"""Signature profiles that the catalogue and the published figures supply or complete."""

from dataclasses import replace

from pqcinblock.core.records import SignatureProfile
from pqcinblock.datasets import catalogue

FROM_CATALOGUE = "catalogue"


def catalogue_entries(name: str) -> list[catalogue.Entry]:
    """The catalogue's entry for a name, or one for each part of a hybrid."""
    variant = name.partition("@")[0]
    pieces = catalogue.split_hybrid(variant, lambda piece: catalogue.find(piece) is not None)
    entries = [entry for piece in pieces or [] if (entry := catalogue.find(piece))]
    return entries or catalogue.joined_hybrid(variant)


def canonical_name(name: str) -> str:
    _, at, provider = name.partition("@")
    return (
        "+".join(e.variant.name for e in catalogue_entries(name)) + at + provider
        if catalogue_entries(name)
        else name
    )


def complete(profile: SignatureProfile) -> SignatureProfile:
    """Fills in what the catalogue knows and the profile does not say."""
    given = "measured" if profile.origin == "measured" else "input file"
    profile = replace(profile, size_source=given if profile.has_sizes else "")
    entries = catalogue_entries(profile.name)
    if not entries:
        name = profile.variant or profile.name
        return replace(profile, variant=name, family=profile.family or name)
    parts = [entry.variant for entry in entries]
    known = parts[0] if len(parts) == 1 else catalogue.combine(parts)
    if not profile.has_sizes:
        key_bytes, signature_bytes = profile.public_key_bytes, profile.signature_bytes
        if key_bytes is None:
            key_bytes = sum(part.public_key_bytes or 0 for part in parts)
        if signature_bytes is None:
            signature_bytes = sum(entry.mean_signature_bytes for entry in entries)
        profile = replace(
            profile,
            public_key_bytes=key_bytes,
            signature_bytes=signature_bytes,
            size_source=FROM_CATALOGUE,
        )
    return replace(
        profile, variant=known.name, family=known.family, level=known.level, status=known.status
    )
