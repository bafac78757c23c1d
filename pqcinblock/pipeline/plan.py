"""Checks all that the user gave and turns it into a manifest, before any long work starts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pqcinblock
from pqcinblock.algorithms.hash_rates import hash_rates
from pqcinblock.benchmarker import rapl
from pqcinblock.benchmarker.machine import describe_machine
from pqcinblock.chains.scenario import Scenario
from pqcinblock.config import overrides, scenarios
from pqcinblock.config.request import Command, Request
from pqcinblock.config.workloads import Workloads
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.manifest import (
    Manifest,
    Override,
    PlannedUnits,
    StoredProvider,
    StoredScenario,
)
from pqcinblock.core.records import Reporter
from pqcinblock.datasets.hash_based import standard_parameters
from pqcinblock.datasets.profiles import canonical_name
from pqcinblock.pipeline import idle, input_files
from pqcinblock.pipeline.benchmark_plan import plan_measurements, sharing_notices
from pqcinblock.pipeline.importing import import_profiles, timing_machines
from pqcinblock.pipeline.targets import TargetPlan, open_selection, plan_targets
from pqcinblock.questions.question import Question
from pqcinblock.results.profiles import Profiles
from pqcinblock.simulator import registry


@dataclass(frozen=True)
class Plan:
    manifest: Manifest
    imported: Profiles


def new_manifest(request: Request[Command], **more: Any) -> Manifest:
    return Manifest(
        kind=request.command.name,
        pqcinblock=pqcinblock.__version__,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        command=request.command_line(),
        seed=request.settings.seed,
        settings=request.stored(),
        **more,
    )


def _assignments(request: Request[Question]) -> dict[str, Any]:
    pairs = (overrides.split_assignment(text, "--set") for text in request.settings.set)
    return {key: overrides.parse_value(text) for key, text in pairs}


def _overridden(chosen: Sequence[Scenario], request: Request[Question]) -> list[Scenario]:
    settings, changes = request.settings, _assignments(request)
    for key in changes:
        overrides.require_key(chosen, key, "--set")
    flags = {
        "replications": settings.runs_simulator,
        "simulation_scenario": settings.simulation_scenario,
    }
    changes |= {key: value for key, value in flags.items() if value}
    return [overrides.with_values(scenario, changes, "--set") for scenario in chosen]


def _has_capacity(scenario: Scenario) -> bool:
    return registry.declaration_of(scenario).has_capacity


def _named_scenarios(request: Request[Question], workloads: Workloads) -> Sequence[Scenario]:
    question, settings = request.command, request.settings
    models = question.models(settings, workloads.blocks(question.block_files))
    named = scenarios.choose(settings, models, question.usual_scenarios)
    if question.needs_capacity and not all(map(_has_capacity, named)):
        raise InputError(
            f"{question.name} needs a mainnet scenario: in the paper's, size changes nothing"
        )
    return named


def _choose_scenarios(request: Request[Question], named: Sequence[Scenario]) -> Sequence[Scenario]:
    question, settings = request.command, request.settings
    narrowed = question.narrow(_overridden(named, request), settings)
    if settings.runs_simulator != 0:
        return narrowed
    if not question.is_whole_study:
        raise InputError(f"--runs-simulator 0 leaves {question.name} nothing to do")
    return []


def _refuse_repeats(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise InputError(f"{name} is given twice among the inputs; keep one, or rename one")
        seen.add(name.casefold())


def _require_named_schemes(chosen: Iterable[Scenario], names: Sequence[str]) -> None:
    known = {spelling.casefold() for name in names for spelling in (name, name.partition("@")[0])}
    for scenario in chosen:
        for key, wanted in scenario.named_schemes.items():
            if name := next((n for n in wanted if canonical_name(n).casefold() not in known), None):
                remedy = "add it with --sign or --scheme"
                raise InputError(
                    f"{key}: {name} is not in this run{did_you_mean(name, names)}; {remedy}"
                )


def make_plan(request: Request[Question], workloads: Workloads, reporter: Reporter) -> Plan:
    question, settings = request.command, request.settings
    named, keys = _named_scenarios(request, workloads), list(_assignments(request))
    chosen = _choose_scenarios(request, named)
    idle_keys = idle.idle_keys(keys, question, chosen)
    notices = [*idle.idle_options(request, chosen), *idle_keys.values()]
    notices += idle.keys_of_some_chains(keys, chosen)
    notices += workloads.check([case.scenario for case in question.known_cases(chosen)])
    imported, names_to_measure = import_profiles(
        settings, notices.append, question.has_small_set(settings)
    )
    benchmark, chains = TargetPlan(), registry.declarations_of(chosen)
    if not settings.input_file:
        benchmark = plan_targets(
            settings,
            open_selection(settings, request.execution.timeout, reporter),
            names_to_measure,
            small_set=question.has_small_set(settings),
            baseline_names=[name for chain in chains for name in chain.baselines],
            anchors=[scheme.scaled_by[0] for scheme in imported.schemes if scheme.scaled_by],
        )
    elif all(map(_has_capacity, chosen)) and not any(p.has_sizes for p in imported.schemes):
        raise InputError(
            "mainnet needs sizes: add the columns public_key_bytes and signature_bytes"
        )
    measured = {target.variant.name for target in benchmark.targets if not target.baseline_only}
    names = [*measured, *(profile.name for profile in imported.schemes)]
    _refuse_repeats(names)
    _require_named_schemes(
        [*chosen, *(case.scenario for case in question.known_cases(chosen))], names
    )
    has_counters = settings.energy and bool(benchmark.targets)
    warnings = sharing_notices(settings.measure_jobs) if benchmark.targets else []
    if has_counters and (reason := rapl.why_unreadable()):
        remedy = "" if settings.watts else " Give --watts for an estimate."
        has_counters, warnings = False, [*warnings, f"Energy is not measured: {reason}.{remedy}"]
    for warning in warnings:
        reporter.warning(warning)
    files = [*input_files.read_once(settings), *input_files.of_blocks(question, chosen)]
    manifest = new_manifest(
        request,
        machine=describe_machine(),
        imported_machines=timing_machines(settings.input_file),
        hash_step_ns=hash_rates().step_ns if any(map(standard_parameters, measured)) else (),
        overrides=[
            Override(
                key=key, chain=scenario.chain, scenario=scenario.name, was=scenario.values()[own]
            )
            for key in keys
            for scenario in named
            if key not in idle_keys and (own := overrides.own_key(scenario, key))
        ],
        providers={
            name: StoredProvider(location=provider.location, environment=dict(provider.environment))
            for name, provider in benchmark.providers.items()
        },
        input_sha256={str(path): input_files.digest(path) for path in files},
        scenarios=[StoredScenario(**scenario.model_dump(mode="json")) for scenario in chosen],
        chains=chains,
        tables=question.tables,
        targets=benchmark.targets,
        notices=[*notices, *benchmark.notices, *warnings],
        failures=benchmark.failures,
        units=PlannedUnits(benchmark=plan_measurements(benchmark.targets, settings, has_counters)),
    )
    return Plan(manifest, imported)
