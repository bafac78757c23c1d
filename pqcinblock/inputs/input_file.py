"""A user's file as a format sees it: as bytes, as text, or as a table."""

import re
from functools import cached_property
from pathlib import Path

from pqcinblock.core.errors import InputError
from pqcinblock.inputs.table import ZIP_MAGIC, IsHeader, Table, delimited_tables, workbook_tables
from pqcinblock.inputs.text import as_text, read_bytes

HEAD_CHARACTERS = 100_000


class InputFile:
    """Each view is made on first use. `data` takes the place of what is stored at the path."""

    def __init__(self, path: Path, data: bytes | None = None, place: str = "") -> None:
        self.path, self.place = path, place or str(path)
        self._given = data
        self._tables: dict[IsHeader, list[Table]] = {}

    @cached_property
    def data(self) -> bytes:
        return read_bytes(self.path) if self._given is None else self._given

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(ZIP_MAGIC)

    @cached_property
    def text(self) -> str:
        """Empty for a binary file."""
        return as_text(self.data)

    def holds(self, pattern: str) -> bool:
        """Whether the start of the text matches anywhere. `^` is the start of any line."""
        return bool(re.search(pattern, self.text[:HEAD_CHARACTERS], re.MULTILINE))

    def tables(self, is_header: IsHeader) -> list[Table]:
        """Those of a workbook or of delimited text whose header `is_header` accepts."""
        if is_header not in self._tables:
            if self.is_workbook:
                self._tables[is_header] = workbook_tables(self.data, self.path, is_header)
            else:
                self._tables[is_header] = delimited_tables(self.text, self.path, is_header)
        return self._tables[is_header]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")
