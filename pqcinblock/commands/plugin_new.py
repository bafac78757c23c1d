"""`pqcinblock plugin new`."""

import re
from pathlib import Path
from string import Template

from pqcinblock import benchmarker
from pqcinblock.algorithms import c_library
from pqcinblock.benchmarker import providers
from pqcinblock.commands.common.command import Command, Outcome
from pqcinblock.config.options import argument, option
from pqcinblock.core.errors import InputError
from pqcinblock.core.names import listed
from pqcinblock.core.records import Reporter
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import check_name


class PluginNew(Command):
    """Write a plugin that works as it is."""

    name = "plugin new"

    variant: str = argument(..., "NAME", "The variant's name.")
    output_dir: Path = option(
        Path("algorithms"), "DIR", "Every run finds the plugins in ./algorithms.", "-o"
    )
    library: Path | None = option(None, "FILE", "A shared library with NIST's or liboqs's C API.")
    prefix: str = option("", "TEXT", "How its functions' names begin, if it has several sets.")

    def run(self, reporter: Reporter) -> Outcome:
        if self.prefix and not self.library:
            raise InputError("--prefix names the functions of a --library; give that too")
        path = _write_plugin(self.variant, self.output_dir, self.library, self.prefix)
        return Outcome(lines=[f"Wrote {path}. Edit it, then run: pqcinblock plugin check {path}"])


def _library_fields(library: Path, prefix: str) -> dict[str, str]:
    if not (library.is_file() and providers.is_library(library)):
        raise InputError(f"--library {library}: not a shared library; build it with -shared -fPIC")
    known = c_library.prefixes(library)
    found = [each for each in known if each.startswith(prefix)]
    # A linker stores a name only once if it is the end of another.
    if prefix.endswith("crypto_sign_") and any(each.endswith(prefix) for each in known):
        found = [prefix]
    if not found:
        wanted = f"{prefix}…_keypair beside one that signs"
        raise InputError(f"--library {library}: it has no function named {wanted}")
    if len(found) > 1:
        raise InputError(f"--library {library} has several schemes; give --prefix {listed(found)}")
    return {"library": repr(str(library.absolute())), "prefix": repr(found[0])}


def _write_plugin(name: str, folder: Path, library: Path | None, prefix: str) -> Path:
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    if catalogue.find(name):
        raise InputError(f"{name} is a built-in variant; choose another name")
    stem = "_".join(re.findall(r"[a-z0-9]+", name.casefold())) or "plugin"
    fields = {"name": repr(name), "family": repr(name.casefold())}
    fields |= _library_fields(library, prefix) if library else {}
    template = "c_plugin.py.template" if library else "plugin.py.template"
    source = Path(benchmarker.__file__).with_name(template)
    path = folder / f"{stem}.py"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(Template(source.read_text()).substitute(fields))
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}; choose another name or folder"
        ) from error
    return path
