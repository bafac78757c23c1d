"""Turns what a notebook has at hand into what the commands take."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import Manifest
from pqcinblock.core.results import Results
from pqcinblock.inputs.table import column_key
from pqcinblock.inputs.times.headings import meaning, role_of
from pqcinblock.results.files import as_csv
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.results.profiles import Profiles
from pqcinblock.results.units import IMPORTED

FilePath = str | os.PathLike[str]
Times = FilePath | pd.DataFrame | Results
"""A results folder or its `Results`, a file of times, or a frame with such a file's columns."""
FRAME_FILE = "DataFrame.csv"


def plain(value: Any) -> Any:
    """Without NumPy's and pandas' types."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | pd.DataFrame):
        return [plain(item) for item in value]
    return value


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """The index and grouped headings become plain columns, and lists of samples become rows."""
    frame = frame.set_axis(
        ["_".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame],
        axis=1,
    )
    if "name" not in (role_of(column_key(heading)) for heading in frame.columns):
        is_unnamed = frame.index.names == [None] and frame.index.dtype.kind not in "iu"
        frame = frame.rename_axis("variant").reset_index() if is_unnamed else frame.reset_index()
    elif named := [name for name in frame.index.names if name and name not in frame]:
        frame = frame.reset_index(named)
    rows = []
    for record in map(plain, frame.to_dict("records")):
        lists = {name: cell for name, cell in record.items() if isinstance(cell, list | dict)}
        samples = {
            name: pd.Series(cell) for name, cell in lists.items() if meaning(column_key(name))
        }
        fixed = record | {name: str(cell) for name, cell in lists.items()}
        rows += [fixed | each for each in pd.DataFrame(samples).to_dict("records")] or [fixed]
    return pd.DataFrame(rows, columns=frame.columns)


def _as_folder(results: Results, path: Path) -> None:
    source = results.manifest
    machines = {results.name: source.machine} if source.targets else source.imported_machines
    manifest = Manifest(kind="study", pqcinblock=source.pqcinblock, imported_machines=machines)
    with ResultsFolder(path, manifest).create() as folder:
        folder.write_unit(IMPORTED, Profiles(results.schemes, results.baselines).as_unit())


def as_path(times: Any, scratch: Path) -> Any:
    """What is in memory is written into `scratch`."""
    if isinstance(times, pd.Series):
        times = times.to_frame()
    if isinstance(times, pd.DataFrame):
        if times.columns.has_duplicates:
            raise InputError("the DataFrame has two columns of one name; keep one")
        scratch.mkdir()
        (scratch / FRAME_FILE).write_text(as_csv(_flat(times)), encoding="utf-8")
        return scratch / FRAME_FILE
    if isinstance(times, Results):
        if not times.schemes:
            raise InputError(f"the Results {times.name!r} hold no times of signatures")
        _as_folder(times, scratch)
        return scratch
    if not isinstance(times, str | os.PathLike):
        kind = type(times).__name__
        raise InputError(f"times should be a path, a DataFrame or Results, not {kind}")
    return times


def in_api_words(message: str) -> str:
    """An option is spelled as its keyword, and a DataFrame has rows where a file has lines."""

    def place(found: re.Match[str]) -> str:
        line = int(found[1] or 0)
        return "the DataFrame" + (f", row {line - 2}" if line > 1 else "")

    message = re.sub(rf"\S*/{re.escape(FRAME_FILE)}(?:, line (\d+))?", place, message)
    message = message.replace("--input-file", "times").replace("--no-charts", "charts=False")
    message = re.sub(r" -o\b", " output_dir", message)
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda found: found[1].replace("-", "_"), message)
