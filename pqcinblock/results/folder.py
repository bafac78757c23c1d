"""One results folder on disk. docs/results.md describes its format."""

import fcntl
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import pandas as pd

from pqcinblock.errors import InputError
from pqcinblock.results.files import PARTIAL_SUFFIX, as_csv, write_file

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DEFAULT_PARENT = Path("results")


def _visible(path: Path) -> list[Path]:
    return [entry for entry in path.iterdir() if not entry.name.endswith(PARTIAL_SUFFIX)]


def refuse_if_used(path: Path | None) -> None:
    """The quick check, before any planning. `create` repeats it under the lock."""
    if path and path.is_file():
        raise InputError(f"{path} is a file; choose a new folder")
    if path and path.is_dir() and os.access(path, os.R_OK) and _visible(path):
        remedy = f", or continue with --resume {path}" if (path / MANIFEST).exists() else ""
        raise InputError(f"{path} is not empty and is never overwritten; choose another{remedy}")


class ResultsFolder:
    def __init__(self, path: Path, manifest: Mapping[str, Any]) -> None:
        self.path, self.manifest = path, manifest
        self._lock: int | None = None

    @classmethod
    def create(cls, path: Path | None, manifest: Mapping[str, Any]) -> Self:
        """A new folder, locked. Without a path it is `results/<time>`."""
        try:
            if path:
                path.mkdir(parents=True, exist_ok=True)
            folder = cls(path or _new_default(), {"format_version": FORMAT_VERSION, **manifest})
            folder.lock()
            try:
                refuse_if_used(folder.path)
                folder.write(MANIFEST, json.dumps(folder.manifest, indent=1) + "\n")
            except BaseException:
                folder.unlock()
                raise
        except OSError as error:
            place = path or DEFAULT_PARENT
            raise InputError(
                f"cannot write to {place}: {error.strerror}; choose another with -o"
            ) from error
        return folder

    @classmethod
    def open(cls, path: Path) -> Self:
        if not (path / MANIFEST).is_file():
            raise InputError(f"{path} is not a results folder: it has no {MANIFEST}")
        manifest = _read_json(path / MANIFEST)
        version = manifest.get("format_version") if isinstance(manifest, dict) else None
        if not isinstance(version, int):
            raise InputError(f"{path / MANIFEST} has no format_version; it is not pqcinblock's")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has results format {version}, newer than this pqcinblock reads "
                f"({FORMAT_VERSION}); upgrade pqcinblock"
            )
        return cls(path, manifest)

    def lock(self) -> None:
        """Held until `unlock`, or until the process ends in any way."""
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise InputError(f"another run is using {self.path}; wait, or choose another") from None
        except OSError:
            pass  # Some network file systems cannot lock a folder; it must still be empty.
        self._lock = descriptor

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.unlock()

    def _unit_path(self, name: str) -> Path:
        return self.path / "units" / f"{name}.json"

    def has_unit(self, name: str) -> bool:
        return self._unit_path(name).is_file()

    def read_unit(self, name: str) -> Any:
        return _read_json(self._unit_path(name))

    def write_unit(self, name: str, unit: object) -> None:
        write_file(self._unit_path(name), json.dumps(unit, separators=(",", ":")))

    def units(self, stage: str) -> Iterator[Any]:
        return map(_read_json, sorted((self.path / "units" / stage).glob("*.json")))

    def write(self, name: str, content: str | bytes) -> None:
        if not (self.path / name).resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{name!r} would lie outside {self.path}")
        write_file(self.path / name, content)

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        self.write(f"{name}.csv", as_csv(table))


def _new_default() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
    DEFAULT_PARENT.mkdir(exist_ok=True)
    for attempt in itertools.count(1):
        path = DEFAULT_PARENT / (stamp if attempt == 1 else f"{stamp}_{attempt}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        break
    return path


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        remedy = "" if path.name == MANIFEST else "; delete it, and --resume will redo it"
        raise InputError(f"{path} is damaged ({error}){remedy}") from error
