"""Writes a new plugin, and checks one."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from string import Template

from pqcinblock import benchmarker
from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.harness import RoundPlan
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.datasets import catalogue
from pqcinblock.errors import InputError
from pqcinblock.plugin import SchemeError, check_name

LEGACY_TRIAL = RoundPlan(runs=3, minimum_runs=3, warm_up=0, cap_s=0, message_bytes=32)


def new_plugin(name: str, folder: Path) -> Path:
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    if catalogue.find(name):
        raise InputError(f"{name} is a built-in variant; choose another name")
    stem = "_".join(re.findall(r"[a-z0-9]+", name.casefold())) or "plugin"
    template = Template((Path(benchmarker.__file__).parent / "plugin.py.template").read_text())
    path = folder / f"{stem}.py"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=repr(name), family=repr(name.casefold())))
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
