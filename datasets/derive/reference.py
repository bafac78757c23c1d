"""Writes the times behind `-i reference` from a results folder.

Usage: python datasets/derive/reference.py FOLDER
"""

import gzip
import sys
from pathlib import Path

import pqcinblock
from pqcinblock.records import SignatureProfile
from pqcinblock.results.profiles import stored_profile
from pqcinblock.results.reference import FILE, Reference
from pqcinblock.results.units import StoredProfile


def shipped(profile: SignatureProfile) -> StoredProfile:
    return stored_profile(profile).model_copy(update={"origin": "imported"})


def write(folder: Path) -> None:
    results = pqcinblock.load(folder)
    manifest = results.typed_manifest
    reference = Reference(
        schemes=list(map(shipped, results.schemes)),
        baselines=list(map(shipped, results.baselines)),
        date=manifest.created[:10],
        machine=manifest.machine,
        libraries={name: each.environment["version"] for name, each in manifest.providers.items()},
    )
    FILE.write_bytes(gzip.compress(reference.model_dump_json().encode(), mtime=0))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
