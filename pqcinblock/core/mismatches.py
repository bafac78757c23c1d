"""What makes the same name mean different things in results that stand side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pqcinblock.core.results import Results

SIZE_TOLERANCE = 0.02  # Falcon's and DER's mean lengths vary a little from run to run.
SIZES = ("public_key", "signature")


def size_mismatches(variant: str, size: str, bytes_by_side: Mapping[str, float]) -> Iterator[str]:
    sizes = {side: mean for side, mean in bytes_by_side.items() if mean > 0}
    if sizes and max(sizes.values()) > (1 + SIZE_TOLERANCE) * min(sizes.values()):
        each = ", ".join(f"{mean:.0f} B in {side}" for side, mean in sizes.items())
        what = size.replace("_", " ")
        yield f"{variant} has different sizes under one name: its {what} has {each}."


def version_mismatches(studies: Sequence[Results]) -> Iterator[str]:
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    for study in studies:
        for provider, record in study.manifest.providers.items():
            versions[provider][study.name] = record.environment.get("version", "")
    for provider, by_study in versions.items():
        if len(set(by_study.values())) > 1:
            each = ", ".join(f"{version} in {study}" for study, version in by_study.items())
            yield f"{provider} differs in version: {each}."


def mismatches(studies: Sequence[Results]) -> Iterator[str]:
    """Within one study too, where several providers have a variant."""
    sizes: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for study in studies:
        for row in study.table("schemes").to_dict("records"):
            variant, at, provider = row["variant"].partition("@")
            for size in SIZES:
                sizes[variant, size][study.name + at + provider] = row[f"{size}_bytes"]
    for (variant, size), by_side in sizes.items():
        yield from size_mismatches(variant, size, by_side)
    yield from version_mismatches(studies)
