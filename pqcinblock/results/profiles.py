"""The signature profiles that a folder's simulation uses: measured, imported or unmeasured."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.datasets import catalogue
from pqcinblock.datasets.profiles import complete, reference_baselines
from pqcinblock.records import Baselines, Measurement, SignatureProfile, Timing
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.measurements import Benchmark, labelled

IMPORTED_UNIT = "imported"
BASELINE_NAMES = (catalogue.ECDSA, catalogue.SCHNORR, catalogue.RECOVER)


@dataclass(frozen=True)
class Profiles:
    schemes: Sequence[SignatureProfile] = ()
    known_baselines: Sequence[SignatureProfile] = ()
    """Those of today's signatures that were timed on the same machine as the schemes."""

    def baselines(self) -> Baselines:
        known = {profile.variant: profile for profile in reversed(self.known_baselines)}
        # Recovery and BIP 340 do about the same curve work as ECDSA verification.
        stand_in = next(iter(self.known_baselines), None)
        reference = reference_baselines()
        return Baselines(*(known.get(n) or stand_in or reference[n] for n in BASELINE_NAMES))


def with_baselines(schemes: Sequence[SignatureProfile]) -> Profiles:
    return Profiles(schemes, [scheme for scheme in schemes if scheme.variant in BASELINE_NAMES])


def _measured(name: str, measurement: Measurement, benchmark: Benchmark) -> SignatureProfile:
    variant, signing = measurement.target.variant, measurement.samples_ms("sign")
    rates = {
        p: statistics.median(r) for p, r in benchmark.scaling.get(measurement.target, {}).items()
    }
    largest = max((batch_size for _, batch_size in rates), default=0)
    profile = SignatureProfile(
        name=name,
        verify=Timing.from_samples(measurement.samples_ms("verify")),
        sign=replace(Timing.from_samples(signing), samples_ms=None) if signing.size else None,
        public_key_bytes=measurement.mean_bytes("public_key"),
        signature_bytes=measurement.mean_bytes("signature"),
        variant=variant.name,
        family=variant.family,
        level=variant.level,
        status=variant.status,
        origin="measured",
        speedup_by_threads={
            t: rate / rates[1, b] for (t, b), rate in rates.items() if b == largest
        },
    )
    return complete(profile)


def read_profiles(folder: ResultsFolder, benchmark: Benchmark) -> Profiles:
    schemes = [_measured(n, m, benchmark) for n, m in labelled(benchmark.measurements).items()]
    baselines = [
        _measured(m.target.variant.name, m, benchmark)
        for m in benchmark.measurements
        if m.target.variant.name in BASELINE_NAMES
    ]
    if folder.has_unit(IMPORTED_UNIT):
        unit = folder.read_unit(IMPORTED_UNIT)
        schemes += map(_from_json, unit["schemes"])
        baselines += map(_from_json, unit["baselines"])
    return Profiles(schemes, baselines)


def write_imported(folder: ResultsFolder, profiles: Profiles) -> None:
    groups = {"schemes": profiles.schemes, "baselines": profiles.known_baselines}
    folder.write_unit(
        IMPORTED_UNIT, {name: list(map(_to_json, group)) for name, group in groups.items()}
    )


def _to_json(profile: SignatureProfile) -> dict[str, Any]:
    record = {field.name: getattr(profile, field.name) for field in fields(profile)}
    for operation in ("verify", "sign"):
        if timing := record[operation]:
            has_samples = operation == "verify" and timing.samples_ms is not None
            record[operation] = {
                "mean_ms": timing.mean_ms,
                "std_ms": timing.std_ms,
                "samples_ms": timing.samples_ms.tolist() if has_samples else None,
            }
    return record


def _from_json(record: Mapping[str, Any]) -> SignatureProfile:
    decoded: dict[str, Any] = {
        operation: Timing(
            timing["mean_ms"],
            timing["std_ms"],
            None if timing["samples_ms"] is None else np.array(timing["samples_ms"]),
        )
        for operation in ("verify", "sign")
        if (timing := record[operation])
    }
    decoded["speedup_by_threads"] = {int(t): s for t, s in record["speedup_by_threads"].items()}
    return SignatureProfile(**{**record, **decoded})


def schemes_table(schemes: Sequence[SignatureProfile]) -> pd.DataFrame:
    rows = [
        {
            "variant": scheme.name,
            "family": scheme.family,
            "level": scheme.level,
            "status": scheme.status,
            "origin": scheme.origin,
            "public_key_bytes": scheme.public_key_bytes,
            "signature_bytes": scheme.signature_bytes,
            "size_source": scheme.size_source,
            "verify_ms": scheme.verify.mean_ms,
            "sign_ms": scheme.sign.mean_ms if scheme.sign else None,
            "note": scheme.note,
        }
        for scheme in schemes
    ]
    numbers = dict.fromkeys(("level", "public_key_bytes", "signature_bytes", "sign_ms"), float)
    return pd.DataFrame(rows).astype(numbers) if rows else pd.DataFrame()
