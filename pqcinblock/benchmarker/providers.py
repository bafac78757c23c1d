"""Finds providers: built in, pip-installed, given by path, or dropped into ./algorithms."""

import ast
import hashlib
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path

from pqcinblock.algorithms import BUILT_IN
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.core.errors import InputError
from pqcinblock.core.system_files import is_clutter
from pqcinblock.plugin import SchemeError, Variant

ENTRY_POINT_GROUP = "pqcinblock.plugins"
DROP_IN_FOLDER = Path("algorithms")
DECLARATIONS = {"VARIANTS", "ALGORITHMS"}


@dataclass(frozen=True)
class Provider:
    """What a provider said of itself, in a worker. `problem` is why it could not say."""

    name: str
    location: str
    variants: tuple[Variant, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    is_original: bool = False
    problem: str = ""

    @property
    def is_plugin(self) -> bool:
        return self.name not in BUILT_IN

    def mentions(self, name: str) -> bool:
        """Whether the source has this name: all that a plugin that does not load can tell."""
        source = Path(self.location)
        return (
            source.is_file() and name.casefold() in source.read_text("utf-8", "replace").casefold()
        )

    @property
    def title(self) -> str:
        return f"{self.name} ({self.environment.get('version', self.location)})"


def built_in_location(name: str) -> str:
    return f"pqcinblock.algorithms.{BUILT_IN[name]}"


def describe(name: str, location: str, supervisor: Supervisor) -> Provider:
    try:
        answer = supervisor.run({"task": "describe", "location": location})
    except SchemeError as error:
        return Provider(name, location, problem=str(error))
    environment = answer["environment"]
    if Path(location).is_absolute():
        environment["sha256"] = hashlib.sha256(Path(location).read_bytes()).hexdigest()
    variants = tuple(Variant(**variant) for variant in answer["variants"])
    return Provider(name, location, variants, environment, answer["is_original"])


def declares_plugin(path: Path) -> bool:
    """Read, never run: a folder of plugins may hold other scripts."""
    source = path.read_bytes()
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        # Loading it will report the mistake.
        return bool(re.search(rb"^(VARIANTS|ALGORITHMS)\b", source, re.M))
    assignments = [s for s in statements if isinstance(s, ast.Assign | ast.AnnAssign)]
    return any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in DECLARATIONS
        for assignment in assignments
        for node in ast.walk(assignment)
    )


def _plugins_in(folder: Path) -> list[Path]:
    files = [
        path for path in sorted(folder.glob("*.py")) if path.is_file() and not is_clutter(path)
    ]
    if (folder / "native_scheme.py").is_file():  # Our own checkout: its providers are built in.
        files = [path for path in files if path.stem not in BUILT_IN.values()]
    return [path for path in files if declares_plugin(path)]


def is_library(path: Path) -> bool:
    """By the first bytes of ELF and of Mach-O."""
    with path.open("rb") as file:
        return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def plugin_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_file() and is_library(path):
            remedy = f"pqcinblock plugin new NAME --library {shlex.quote(str(path))}"
            raise InputError(f"plugin {path} is a C library; write its plugin with {remedy}")
        if path.is_file():
            yield path
        elif not path.is_dir():
            raise InputError(f"plugin {path}: no such file or folder")
        elif found := _plugins_in(path):
            yield from found
        else:
            raise InputError(f"plugin {path}: no file there declares VARIANTS or ALGORITHMS")


def plugin_locations(paths: Sequence[Path]) -> dict[str, str]:
    """Provider name -> file or module, for every plugin that a run loads."""
    files = dict.fromkeys(p.resolve() for p in [*plugin_files(paths), *_plugins_in(DROP_IN_FOLDER)])
    found = [(path.stem, str(path)) for path in files]
    found += [(point.name, point.value) for point in entry_points(group=ENTRY_POINT_GROUP)]
    locations: dict[str, str] = {}
    for name, location in found:
        while name.casefold() in {taken.casefold() for taken in (*BUILT_IN, *locations)}:
            name += "-plugin"
        locations[name] = location
    return locations
