"""Writes a new plugin, and checks one."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from string import Template

from pqcinblock import benchmarker
from pqcinblock.algorithms import c_library
from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.harness import RoundPlan
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.core.errors import InputError
from pqcinblock.core.names import listed
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import SchemeError, check_name

LEGACY_TRIAL = RoundPlan(runs=3, minimum_runs=3, warm_up=0, cap_s=0, message_bytes=32)


def _library_fields(library: Path, prefix: str) -> dict[str, str]:
    if not (library.is_file() and providers.is_library(library)):
        raise InputError(f"--library {library}: not a shared library; build it with -shared -fPIC")
    known = c_library.prefixes(library)
    found = [each for each in known if each.startswith(prefix)]
    # A linker stores a name only once if it is the end of another.
    if prefix.endswith("crypto_sign_") and any(each.endswith(prefix) for each in known):
        found = [prefix]
    if not found:
        wanted = f"{prefix}…crypto_sign_keypair or OQS_SIG_…_keypair"
        raise InputError(f"--library {library}: it has no function named {wanted}")
    if len(found) > 1:
        raise InputError(f"--library {library} has several schemes; give --prefix {listed(found)}")
    return {"library": repr(str(library.absolute())), "prefix": repr(found[0])}


def new_plugin(name: str, folder: Path, library: Path | None = None, prefix: str = "") -> Path:
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    if catalogue.find(name):
        raise InputError(f"{name} is a built-in variant; choose another name")
    stem = "_".join(re.findall(r"[a-z0-9]+", name.casefold())) or "plugin"
    fields = {"name": repr(name), "family": repr(name.casefold())}
    fields |= _library_fields(library, prefix) if library else {}
    source = Path(benchmarker.__file__).with_name(f"{'c_' * bool(library)}plugin.py.template")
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


def check_plugin(path: Path, timeout_s: float) -> Iterator[tuple[str, list[str]]]:
    """What was checked, and its problems."""
    supervisor = Supervisor(timeout_s)
    for file in providers.plugin_files([path]):
        provider = providers.describe(file.stem, str(file.resolve()), supervisor)
        if not provider.variants:
            yield str(file), [provider.problem or "it declares no variant"]
        for variant in provider.variants:
            request = {
                "task": "round" if provider.is_legacy else "check",
                "variant": asdict(variant),
                "parts": [(provider.location, asdict(variant))],
                "plan": asdict(LEGACY_TRIAL),
            }
            try:
                problems = supervisor.run(request)
            except SchemeError as error:
                yield variant.name, [str(error)]
                continue
            if provider.is_legacy:
                yield f"{variant.name} (it times itself, so only its output is checked)", []
            else:
                yield variant.name, problems
