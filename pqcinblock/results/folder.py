"""One results folder on disk. docs/results.md describes its format."""

import fcntl
import itertools
import json
import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import pydantic_core
from pydantic import ValidationError

from pqcinblock.core.errors import InputError, first_problem
from pqcinblock.core.manifest import FORMAT_VERSION, Manifest, PlannedUnits, Record
from pqcinblock.core.system_files import entries_of
from pqcinblock.results.files import PARTIAL_SUFFIX, as_csv, write_file

if TYPE_CHECKING:
    import pandas as pd

MANIFEST = "manifest.json"
DEFAULT_PARENT = Path("results")
AnyRecord = TypeVar("AnyRecord", bound=Record)


def _has_content(path: Path) -> bool:
    return any(not entry.name.endswith(PARTIAL_SUFFIX) for entry in entries_of(path))


def _is_resumable(path: Path) -> bool:
    try:
        return bool(read_manifest(path)["format_version"] == FORMAT_VERSION)
    except InputError:
        return False


def refuse_if_used(path: Path | None) -> None:
    """The quick check, before any planning. `create` repeats it under the lock."""
    if path and path.is_file():
        raise InputError(f"{path} is a file; choose a new folder")
    if path and path.is_dir() and os.access(path, os.R_OK) and _has_content(path):
        remedy = f", or continue with pqcinblock --resume {path}" if _is_resumable(path) else ""
        raise InputError(f"{path} is not empty and is never overwritten; choose another{remedy}")


def read_manifest(path: Path) -> dict[str, Any]:
    """As it is stored, in any format that this release reads."""
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a results folder: it has no {MANIFEST}")
    manifest = read_json(path / MANIFEST)
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path / MANIFEST} has no format_version; it is not pqcinblock's")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has results format {version}, newer than this pqcinblock reads "
            f"({FORMAT_VERSION}); upgrade pqcinblock"
        )
    return dict(manifest)


class ResultsFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self._lock: int | None = None

    @classmethod
    def create(cls, path: Path | None, manifest: Manifest) -> Self:
        """A new folder, locked. Without a path it is `results/<time>`."""
        try:
            if path:
                path.mkdir(parents=True, exist_ok=True)
            folder = cls(path or _new_default(), manifest)
            folder.lock()
            try:
                refuse_if_used(folder.path)
                folder._write_manifest()
            except BaseException:
                folder.unlock()
                raise
        except OSError as error:
            place = path or DEFAULT_PARENT
            raise InputError(
                f"cannot write to {place}: {error.strerror}; choose another with -o"
            ) from error
        return folder

    def _write_manifest(self) -> None:
        self.write(MANIFEST, json.dumps(self.manifest.as_dict(), indent=1) + "\n")

    def plan(self, units: PlannedUnits) -> None:
        if units != self.manifest.units:
            self.manifest = self.manifest.model_copy(update={"units": units})
            self._write_manifest()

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

    def _inside(self, name: str) -> Path:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise InputError(f"{name!r} would lie outside {self.path}")
        return self.path / name

    def unit_path(self, name: str) -> Path:
        return self._inside(f"units/{name}.json")

    def has_unit(self, name: str) -> bool:
        return self.unit_path(name).is_file()

    def _unit_content(self, name: str) -> Any:
        content = read_json(self.unit_path(name))
        if not isinstance(content, dict) or content.get("unit") != name:
            raise damaged(self.unit_path(name), "it holds another unit than its name says")
        return content

    def read_unit(self, name: str, record: type[AnyRecord]) -> AnyRecord:
        return as_record(record, self._unit_content(name), self.unit_path(name))

    def write_unit(self, name: str, unit: Record) -> None:
        content = {"unit": name} | unit.model_dump()
        write_file(self.unit_path(name), _as_json(content))

    def write(self, name: str, content: str | bytes) -> None:
        if not self._inside(name).resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{name!r} would lie outside {self.path}")
        write_file(self.path / name, content)

    def write_table(self, name: str, table: "pd.DataFrame") -> None:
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


def damaged(path: Path, cause: object) -> InputError:
    remedy = "" if path.name == MANIFEST else "; delete it, and --resume will redo it"
    return InputError(f"{path} is damaged ({cause}){remedy}")


def as_record(record: type[AnyRecord], content: Any, path: Path) -> AnyRecord:
    try:
        return record.model_validate(content)
    except ValidationError as error:
        raise damaged(path, " ".join(first_problem(error)).strip()) from error


def _as_json(content: Any) -> bytes:
    """pydantic-core is several times faster on floats, but refuses a file name that is no UTF-8."""
    try:
        return pydantic_core.to_json(content, inf_nan_mode="constants")
    except ValueError:
        return json.dumps(content).encode()


def _from_json(text: bytes) -> Any:
    try:
        return pydantic_core.from_json(text)
    except ValueError:
        return json.loads(text)


def read_json(path: Path) -> Any:
    try:
        return _from_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, error) from error
