"""Results with only some of their schemes."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.names import BASELINES
from pqcinblock.core.records import SignatureProfile, Timing
from pqcinblock.core.results import Results
from pqcinblock.datasets.naming import matching
from pqcinblock.datasets.profiles import canonical_name


def variants_named(studies: Sequence[Results], names: Sequence[str]) -> list[str]:
    """In the order of the names. Each is a variant, a family or a group."""
    families = {
        row["variant"]: row["family"]
        for study in studies
        for table in study.tables.values()
        if {"variant", "family"} <= set(table)
        for row in table.drop_duplicates("variant").to_dict("records")
    }
    known = [SignatureProfile(name, Timing(0), family=own) for name, own in families.items()]
    variants = []
    for name in names:
        wanted = canonical_name(name.strip()).casefold()
        found = [
            v
            for v in (*BASELINES, *families)
            if wanted in (v.casefold(), v.partition("@")[0].casefold())
        ]
        if not (found := found or [scheme.name for scheme in matching(name, known)]):
            hint = did_you_mean(name, [*families, *families.values()])
            raise InputError(f"--sign {name}: these results have no such variant or family{hint}")
        variants += found
    return list(dict.fromkeys(variants))


def narrowed(results: Results, variants: Sequence[str]) -> Results:
    kept = {*BASELINES, *variants, *(variant.partition("@")[0] for variant in variants)}

    def rows(name: str, table: pd.DataFrame) -> pd.DataFrame:
        is_whole = "variant" not in table or name in ("failures", "missing", "benchmark/baseline")
        return table if is_whole else table[table["variant"].isin(kept)].reset_index(drop=True)

    tables = {name: rows(name, table) for name, table in results.tables.items()}
    return replace(
        results,
        tables={name: t for name, t in tables.items() if name == "failures" or not t.empty},
        schemes=tuple(scheme for scheme in results.schemes if scheme.name in kept),
    )
