"""The files that operating systems leave in folders. They are never the user's."""

from pathlib import Path

NAMES = (".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX")
RESOURCE_FORK_PREFIX = "._"  # macOS writes one beside each file on a foreign file system.


def is_clutter(path: Path) -> bool:
    return path.name in NAMES or path.name.startswith(RESOURCE_FORK_PREFIX)


def entries_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_clutter(path))
