"""The saved results that an analysis starts from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import pqcinblock
from pqcinblock.config.settings import REFERENCE
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import Manifest
from pqcinblock.core.records import Measurement, SignatureProfile, Target, Timing
from pqcinblock.core.results import Results
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.pipeline.importing import read_input, timing_machines
from pqcinblock.pipeline.loading import load_results
from pqcinblock.pipeline.opening import open_folder, upgraded_manifest
from pqcinblock.pipeline.publishing import REPORT
from pqcinblock.plugin import Variant
from pqcinblock.questions import questions
from pqcinblock.results.schemes_table import schemes_table


def load_folder(path: Path) -> Results:
    folder = open_folder(path)
    if folder.manifest.kind not in questions() and not (path / REPORT).is_file():
        raise InputError(
            f"{path} holds an unfinished `{folder.manifest.kind}`; run that command again "
            "into a new folder"
        )
    return load_results(folder)


def _own_rows(table: pd.DataFrame, machine: str) -> pd.DataFrame:
    return table[table["machine"] == machine].drop(columns="machine").reset_index(drop=True)


def studies_in(results: Results) -> list[Results]:
    """The output of `report` stands for the studies behind it, without their raw samples."""
    if results.manifest.kind != "report":
        return [results]
    studies, sources = [], results.manifest.sources
    for name, stored in sources.items():
        tables = dict(results.tables)
        if len(sources) > 1:
            tables = {key: _own_rows(table, name) for key, table in tables.items()}
        kept = {key: table for key, table in tables.items() if key == "failures" or not table.empty}
        studies.append(Results(name, upgraded_manifest(stored, Path(results.name)), kept))
    return studies


def load_times(path: Path, reading: Reading) -> Results:
    """A results folder, or anything else that --input-file takes."""
    if path != REFERENCE and path.is_dir():
        return load_folder(path)
    schemes = tuple(read_input(path, reading).schemes)
    manifest = Manifest(
        kind="study", pqcinblock=pqcinblock.__version__, imported_machines=timing_machines([path])
    )
    return Results(path.name, manifest, {"schemes": schemes_table(schemes)}, schemes=schemes)


def load_studies(sources: Sequence[Path | Results]) -> list[Results]:
    """Folders with one name are numbered."""
    loaded = (load_folder(source) if isinstance(source, Path) else source for source in sources)
    studies = [study for results in loaded for study in studies_in(results)]
    names = [study.name for study in studies]
    return [
        replace(study, name=f"{study.name} ({number})") if names.count(study.name) > 1 else study
        for number, study in enumerate(studies, 1)
    ]


def imported(study: Results) -> list[SignatureProfile]:
    return [scheme for scheme in study.schemes if scheme.origin == "imported"]


def timings_of(scheme: SignatureProfile) -> dict[str, Timing]:
    return ({"sign": scheme.sign} if scheme.sign else {}) | {"verify": scheme.verify}


def as_measurement(scheme: SignatureProfile) -> Measurement:
    """One round, on a message of unknown size."""
    name, _, provider = scheme.name.partition("@")
    variant = Variant(name, scheme.family, scheme.level or 1)
    rounds_ms = {
        operation: (np.array([each.mean_ms]) if each.samples_ms is None else each.samples_ms,)
        for operation, each in timings_of(scheme).items()
    }
    sizes = {"public_key": scheme.public_key_bytes, "signature": scheme.signature_bytes}
    sizes_bytes = {part: np.array([size]) for part, size in sizes.items() if size}
    return Measurement(
        Target(variant, ((provider or "imported", variant),), 0), rounds_ms, sizes_bytes, ""
    )
