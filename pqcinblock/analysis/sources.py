"""The saved results that an analysis starts from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pqcinblock.errors import InputError
from pqcinblock.loaded import Results
from pqcinblock.pipeline.loading import load_results
from pqcinblock.pipeline.opening import open_folder, upgraded_manifest
from pqcinblock.pipeline.publishing import REPORT
from pqcinblock.questions import questions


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
    if results.typed_manifest.kind != "report":
        return [results]
    studies, sources = [], results.typed_manifest.sources
    for name, stored in sources.items():
        tables = dict(results.tables)
        if len(sources) > 1:
            tables = {key: _own_rows(table, name) for key, table in tables.items()}
        kept = {key: table for key, table in tables.items() if key == "failures" or not table.empty}
        studies.append(Results(name, upgraded_manifest(stored, Path(results.name)).as_dict(), kept))
    return studies


def load_studies(sources: Sequence[Path | Results]) -> list[Results]:
    """Folders with one name are numbered."""
    loaded = (load_folder(source) if isinstance(source, Path) else source for source in sources)
    studies = [study for results in loaded for study in studies_in(results)]
    names = [study.name for study in studies]
    return [
        replace(study, name=f"{study.name} ({number})") if names.count(study.name) > 1 else study
        for number, study in enumerate(studies, 1)
    ]
