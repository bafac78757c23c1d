"""Reads back the CSVs of a results folder."""

from pathlib import Path

import pandas as pd

from pqcinblock.core.errors import InputError
from pqcinblock.core.spreadsheet import unguard
from pqcinblock.core.system_files import is_clutter

# These hold names, even where a name looks like a number.
TEXT_COLUMNS = (
    *("machine", "chain", "scenario", "variant", "family", "provider"),
    *("block", "label", "series", "reference", "other"),
)


def read_saved(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_csv(
            path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False, na_values=[""]
        )
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error})") from error
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = table[column].map(lambda v: unguard(v) if isinstance(v, str) else v)
    return table.rename(columns=unguard)


def saved_names(folder: Path) -> list[str]:
    """Each CSV's path in the folder, without `.csv`."""
    paths = (path for path in sorted(folder.rglob("*.csv")) if not is_clutter(path))
    return [path.relative_to(folder).as_posix().removesuffix(".csv") for path in paths]


def saved_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """All but the figures' numbers."""
    names = (name for name in saved_names(folder) if not (folder / f"{name}.svg").exists())
    return {name: read_saved(folder / f"{name}.csv") for name in names}
