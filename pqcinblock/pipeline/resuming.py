"""Refuses to continue a run whose results would no longer belong together."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pqcinblock
from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.machine import IDENTITY, describe_machine
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.config import scenarios
from pqcinblock.config.options import flag
from pqcinblock.config.request import Command, Request, stored_request
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import Manifest
from pqcinblock.pipeline import input_files
from pqcinblock.questions.question import Question
from pqcinblock.results.folder import ResultsFolder

AnyCommand = TypeVar("AnyCommand", bound=Command)


def _differences(
    then: Mapping[str, Any], now: Mapping[str, Any], prefix: str = ""
) -> Iterator[str]:
    for name, value in then.items():
        if now.get(name) != value:
            yield f"{prefix}{name} was {value}, now {now.get(name)}"


def _refuse(folder: ResultsFolder, changes: list[str], remedy: str) -> None:
    if changes:
        raise InputError(f"cannot resume {folder.path}: {'; '.join(changes)}. {remedy}")


def _changed_files(manifest: Manifest) -> Iterator[str]:
    for path, digest in manifest.input_sha256.items():
        if Path(path).is_file() and input_files.digest(Path(path)) != digest:
            yield f"{path} has changed"


def _added_or_removed_blocks(manifest: Manifest, question: Question) -> Iterator[str]:
    chosen = [scenarios.build(stored.values) for stored in manifest.scenarios]
    places, then = input_files.block_places(question, chosen), set(map(Path, manifest.input_sha256))
    now = set(input_files.of_blocks(question, chosen))
    yield from (f"{path} was added" for path in sorted(now - then))
    gone = (path for path in sorted(then - now) if path in places or path.parent in places)
    yield from (f"{path} was removed" for path in gone)


def reopen(
    folder: ResultsFolder, command: type[AnyCommand], asked: Request[Command]
) -> Request[AnyCommand]:
    """Locks the folder, and returns its request. A flag may be repeated, but not changed."""
    manifest, execution = folder.manifest, asked.execution
    if execution.output_dir and execution.output_dir.resolve() != folder.path.resolve():
        raise InputError("--resume continues in its own folder; drop --output-dir")
    if asked.command.name not in ("study", manifest.kind):
        raise InputError(
            f"{folder.path} holds the output of `{manifest.kind}`, not of {asked.command.name}"
        )
    versions = {"pqcinblock": manifest.pqcinblock}, {"pqcinblock": pqcinblock.__version__}
    _refuse(folder, list(_differences(*versions)), "Use that version, or start a new run")
    request, repeated = stored_request(command, manifest.settings, execution), asked.stored()
    then = {flag(name): manifest.settings.get(name) for name in asked.given if name in repeated}
    changes = list(_differences(then, {flag(name): value for name, value in repeated.items()}))
    changes += _changed_files(manifest)
    if isinstance(request.command, Question):
        changes += _added_or_removed_blocks(manifest, request.command)
    _refuse(folder, changes, "Undo that, or start a new run")
    folder.lock()
    return request


def require_same_bench(folder: ResultsFolder, supervisor: Supervisor) -> None:
    machine = {name: folder.manifest.machine[name] for name in IDENTITY}
    changes = list(_differences(machine, describe_machine(), "the machine's "))
    for name, stored in folder.manifest.providers.items():
        provider = providers.describe(name, stored.location, supervisor)
        if provider.problem:
            changes.append(f"{name} no longer loads ({provider.problem})")
        else:
            changes += _differences(stored.environment, provider.environment, f"{name}'s ")
    _refuse(folder, changes, "A benchmark must end on the machine and libraries it began on")
