"""One results folder on disk. docs/results.md describes its format."""

import fcntl
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

import pandas as pd
from pydantic import ValidationError

from pqcinblock.core.errors import InputError, first_problem
from pqcinblock.core.manifest import FORMAT_VERSION, Manifest, Record
from pqcinblock.core.system_files import entries_of
from pqcinblock.results.files import PARTIAL_SUFFIX, as_csv, write_file
from pqcinblock.results.migrations import upgraded

MANIFEST = "manifest.json"
DEFAULT_PARENT = Path("results")
AnyRecord = TypeVar("AnyRecord", bound=Record)


def _has_content(path: Path) -> bool:
    return any(not entry.name.endswith(PARTIAL_SUFFIX) for entry in entries_of(path))


def _is_resumable(path: Path) -> bool:
    try:
        return bool(_read_manifest(path)["format_version"] == FORMAT_VERSION)
    except InputError:
        return False


def refuse_if_used(path: Path | None) -> None:
    """The quick check, before any planning. `create` repeats it under the lock."""
    if path and path.is_file():
        raise InputError(f"{path} is a file; choose a new folder")
    if path and path.is_dir() and os.access(path, os.R_OK) and _has_content(path):
        remedy = f", or continue with pqcinblock --resume {path}" if _is_resumable(path) else ""
        raise InputError(f"{path} is not empty and is never overwritten; choose another{remedy}")


def _read_manifest(path: Path) -> dict[str, Any]:
    """As it is stored, in any format that this release reads."""
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a results folder: it has no {MANIFEST}")
    manifest = _read_json(path / MANIFEST)
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path / MANIFEST} has no format_version; it is not pqcinblock's")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has results format {version}, newer than this pqcinblock reads "
            f"({FORMAT_VERSION}); upgrade pqcinblock"
        )
    return dict(manifest)


class _UnitFiles(Mapping[str, Any]):
    """The content of each unit on disk, by its name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return _read_json(_unit_path(self._folder, name))

    def __contains__(self, name: object) -> bool:
        return _unit_path(self._folder, str(name)).is_file()

    def __iter__(self) -> Iterator[str]:
        units = self._folder / "units"
        return (p.relative_to(units).with_suffix("").as_posix() for p in units.rglob("*.json"))

    def __len__(self) -> int:
        return len(list(self))


def _upgraded(stored: Any, units: Mapping[str, Any], folder: Path) -> tuple[Manifest, Any]:
    try:
        manifest, units = upgraded(stored, units)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"{folder} is damaged ({type(error).__name__}: {error})") from error
    return _as_record(Manifest, manifest, folder / MANIFEST), units


def source_manifest(stored: dict[str, Any], folder: Path) -> Manifest:
    """One of a manifest's `sources`, whose units are not in the folder."""
    return _upgraded(stored, {}, folder)[0]


class ResultsFolder:
    """A new one is only in memory until `create`. Without a path it becomes `results/<time>`."""

    def __init__(self, path: Path | None, manifest: Manifest) -> None:
        self.path, self.manifest = path or DEFAULT_PARENT, manifest
        self._is_unnamed = path is None
        self._units: Mapping[str, Any] = {}
        self._lock: int | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        """A folder of any released format, presented as one of today's. Nothing is changed."""
        manifest, units = _upgraded(_read_manifest(path), _UnitFiles(path), path)
        folder = cls(path, manifest)
        folder._units = units
        return folder

    def create(self) -> Self:
        """Puts the folder on disk, locked."""
        try:
            if self._is_unnamed:
                self.path = _new_default()
            self.path.mkdir(parents=True, exist_ok=True)
            self.lock()
            try:
                refuse_if_used(self.path)
                self.save_manifest()
            except BaseException:
                self.unlock()
                raise
        except OSError as error:
            raise InputError(
                f"cannot write to {self.path}: {error.strerror}; choose another with -o"
            ) from error
        self._units = _UnitFiles(self.path)
        return self

    def amend(self, **changes: Any) -> None:
        self.manifest = self.manifest.model_copy(update=changes)

    def save_manifest(self) -> None:
        self.write(MANIFEST, json.dumps(self.manifest.as_dict(), indent=1) + "\n")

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

    def has_unit(self, name: str) -> bool:
        return name in self._units

    def read_unit(self, name: str, record: type[AnyRecord]) -> AnyRecord:
        content, path = self._units[name], _unit_path(self.path, name)
        if not isinstance(content, dict) or content.get("unit") != name:
            raise _damaged(path, "it holds another unit than its name says")
        return _as_record(record, content, path)

    def write_unit(self, name: str, unit: Record) -> None:
        content = json.dumps({"unit": name} | unit.model_dump(), separators=(",", ":"))
        write_file(_unit_path(self.path, name), content)

    def delete_unit(self, name: str) -> None:
        _unit_path(self.path, name).unlink(missing_ok=True)

    def write(self, name: str, content: str | bytes) -> None:
        if not _inside(self.path, name).resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{name!r} would lie outside {self.path}")
        write_file(self.path / name, content)

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        self.write(f"{name}.csv", as_csv(table))


def _inside(folder: Path, name: str) -> Path:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise InputError(f"{name!r} would lie outside {folder}")
    return folder / name


def _unit_path(folder: Path, name: str) -> Path:
    return _inside(folder, f"units/{name}.json")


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


def _damaged(path: Path, cause: object) -> InputError:
    remedy = "" if path.name == MANIFEST else "; delete it, and --resume will redo it"
    return InputError(f"{path} is damaged ({cause}){remedy}")


def _as_record(record: type[AnyRecord], content: Any, path: Path) -> AnyRecord:
    try:
        return record.model_validate(content)
    except ValidationError as error:
        raise _damaged(path, " ".join(first_problem(error)).strip()) from error


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise _damaged(path, error) from error
