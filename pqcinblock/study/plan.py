"""Checks all that the user gave and turns it into a manifest, before any long work starts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pqcinblock
from pqcinblock.benchmarker.machine import describe_machine
from pqcinblock.errors import InputError
from pqcinblock.inputs import schemes
from pqcinblock.records import Reporter
from pqcinblock.results.profiles import Profiles
from pqcinblock.simulator.parameters import Scenario
from pqcinblock.study import break_even, cases, overrides, scenarios
from pqcinblock.study.command import repeating_command
from pqcinblock.study.importing import import_profiles
from pqcinblock.study.settings import Settings
from pqcinblock.study.targets import TargetPlan, open_selection, plan_targets
from pqcinblock.study.workloads import Workloads, assumptions, block_paths, chain_of


@dataclass(frozen=True)
class Plan:
    manifest: dict[str, Any]
    imported: Profiles


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _choose_scenarios(kind: str, settings: Settings, workloads: Workloads) -> list[Scenario]:
    chains = list(settings.model)
    if kind == "replay":
        chains = sorted({chain_of(block) for block in workloads.blocks(settings.blocks)})
    names = settings.scenario or (
        ("paper", "mainnet") if kind in ("study", "sweep") else ("mainnet",)
    )
    chosen = scenarios.load(names, chains, settings.quick)
    if kind not in ("study", "sweep") and any(s.model != "mainnet" for s in chosen):
        raise InputError(f"{kind} needs a mainnet scenario: in the paper's, size changes nothing")
    changes = {}
    for assignment in settings.set:
        key, text = overrides.split_assignment(assignment, "--set")
        overrides.require_key(chosen, key, "--set")
        changes[key] = overrides.parse_value(text)
    flags = {
        "replications": settings.runs_simulator,
        "simulation_scenario": settings.simulation_scenario,
    }
    changes |= {key: value for key, value in flags.items() if value}
    chosen = [overrides.with_values(scenario, changes, "--set") for scenario in chosen]
    if kind == "sweep":
        chosen = _swept(chosen, settings)
    if kind == "break-even":
        chosen = list({id(s): s for s, _ in break_even.searches(chosen, settings.key)}.values())
    if settings.runs_simulator == 0 and kind != "study":
        raise InputError(f"--runs-simulator 0 leaves {kind} nothing to do")
    return [] if settings.runs_simulator == 0 else chosen


def _swept(chosen: Sequence[Scenario], settings: Settings) -> list[Scenario]:
    """Those that the grid changes. Unless scenarios are named, mainnet's come first."""
    if not (grid := cases.parse_grid(settings.vary)):
        raise InputError("sweep needs --vary KEY=A,B,C; `pqcinblock scenarios` lists the keys")
    for key in grid:
        overrides.require_key(chosen, key, "--vary")
    mainnet = [scenario for scenario in chosen if scenario.model == "mainnet"]
    if not settings.scenario and all(
        any(overrides.own_key(s, key) for s in mainnet) for key in grid
    ):
        chosen = mainnet
    return [
        scenario for scenario in chosen if any(overrides.own_key(scenario, key) for key in grid)
    ]


def _input_files(settings: Settings, chosen: Sequence[Scenario]) -> Iterator[Path]:
    yield from (path for path in settings.input_file if path.is_file())
    yield from (p for p in map(schemes.locate, settings.scheme) if p.parent != schemes.EXAMPLES)
    yield from filter(None, map(scenarios.scenario_file, settings.scenario))
    for path in (
        *settings.blocks,
        *(path for scenario in chosen for path in block_paths(scenario)),
    ):
        yield from filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path])


def _refuse_repeats(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise InputError(f"{name} is given twice among the inputs; keep one, or rename one")
        seen.add(name.casefold())


def make_plan(
    kind: str, settings: Settings, workloads: Workloads, timeout_s: float, reporter: Reporter
) -> Plan:
    if kind == "replay" and not settings.blocks:
        raise InputError("replay needs at least one block file")
    chosen = _choose_scenarios(kind, settings, workloads)
    every_scenario = [
        case.scenario for case in cases.grid_cases(chosen, cases.parse_grid(settings.vary))
    ]
    notices = workloads.check(every_scenario) + assumptions(workloads.blocks(settings.blocks))
    imported = import_profiles(settings, notices.append)
    benchmark = TargetPlan()
    if not settings.input_file:
        selection = open_selection(settings, timeout_s, reporter)
        for_mainnet = any(scenario.model == "mainnet" for scenario in chosen)
        benchmark = plan_targets(
            settings, selection, settings.quick or kind != "study", for_mainnet
        )
    elif not any(s.model == "paper" for s in chosen) and not any(
        p.has_sizes for p in imported.schemes
    ):
        raise InputError(
            "mainnet needs sizes: add the columns public_key_bytes and signature_bytes"
        )
    measured = {target.variant.name for target in benchmark.targets if not target.baseline_only}
    _refuse_repeats([*measured, *(profile.name for profile in imported.schemes)])
    manifest = {
        "kind": kind,
        "pqcinblock": pqcinblock.__version__,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "command": repeating_command(kind, settings),
        "seed": settings.seed,
        "settings": settings.model_dump(mode="json"),
        "machine": describe_machine(),
        "providers": {
            name: {"location": provider.location, "environment": dict(provider.environment)}
            for name, provider in benchmark.providers.items()
        },
        "input_sha256": {
            str(path): file_digest(path) for path in _input_files(settings, every_scenario)
        },
        "scenarios": [scenario.model_dump(mode="json") for scenario in chosen],
        "targets": [asdict(target) for target in benchmark.targets],
        "notices": [*notices, *benchmark.notices],
        "failures": [asdict(failure) for failure in benchmark.failures],
    }
    return Plan(manifest, imported)
