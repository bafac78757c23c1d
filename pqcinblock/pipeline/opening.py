"""Opens a results folder of any released format."""

from pathlib import Path
from typing import Any

from pqcinblock.core.manifest import Manifest
from pqcinblock.pipeline import format_1
from pqcinblock.results.folder import MANIFEST, ResultsFolder, as_record, read_manifest


def upgraded_manifest(stored: dict[str, Any], folder: Path) -> Manifest:
    manifest = as_record(Manifest, stored, folder / MANIFEST)
    return format_1.with_declarations(manifest) if manifest.format_version == 1 else manifest


def open_folder(path: Path) -> ResultsFolder:
    manifest = upgraded_manifest(read_manifest(path), path)
    if manifest.format_version == 1:
        return format_1.Format1Folder(path, manifest)
    return ResultsFolder(path, manifest)
