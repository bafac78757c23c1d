"""Refuses to continue a run whose results would no longer belong together."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pqcinblock
from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.machine import IDENTITY, describe_machine
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.errors import InputError
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.study.plan import file_digest
from pqcinblock.study.settings import Settings, flag, validated


def _differences(
    then: Mapping[str, Any], now: Mapping[str, Any], prefix: str = ""
) -> Iterator[str]:
    for name, value in then.items():
        if now.get(name) != value:
            yield f"{prefix}{name} was {value}, now {now.get(name)}"


def _refuse(folder: ResultsFolder, changes: list[str], remedy: str) -> None:
    if changes:
        raise InputError(f"cannot resume {folder.path}: {'; '.join(changes)}. {remedy}")


def stored_settings(folder: ResultsFolder, kind: str, given: Mapping[str, Any]) -> Settings:
    """A flag may be repeated beside --resume, but not changed."""
    manifest = folder.manifest
    if "settings" not in manifest or kind not in ("study", manifest["kind"]):
        raise InputError(
            f"{folder.path} holds the output of `{manifest.get('kind')}`, not of {kind}"
        )
    stored = manifest["settings"]
    asked = validated(Settings, {**stored, **given}).model_dump(mode="json")
    changes = list(
        _differences({flag(n): stored[n] for n in given}, {flag(n): asked[n] for n in given})
    )
    changes += _differences(
        {"pqcinblock": manifest["pqcinblock"]}, {"pqcinblock": pqcinblock.__version__}
    )
    changes += [
        f"{path} has changed"
        for path, digest in manifest["input_sha256"].items()
        if Path(path).is_file() and file_digest(Path(path)) != digest
    ]
    _refuse(folder, changes, "Undo that, or start a new run")
    return validated(Settings, stored)


def require_same_bench(folder: ResultsFolder, supervisor: Supervisor) -> None:
    machine = {name: folder.manifest["machine"][name] for name in IDENTITY}
    changes = list(_differences(machine, describe_machine(), "the machine's "))
    for name, stored in folder.manifest["providers"].items():
        provider = providers.describe(name, stored["location"], supervisor)
        if provider.problem:
            changes.append(f"{name} no longer loads ({provider.problem})")
        else:
            changes += _differences(stored["environment"], provider.environment, f"{name}'s ")
    _refuse(folder, changes, "A benchmark must end on the machine and libraries it began on")
