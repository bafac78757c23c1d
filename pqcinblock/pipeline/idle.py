"""Says which of the user's options and keys change nothing, so that none is ignored in silence."""

import json
from collections.abc import Callable, Iterator, Sequence

from pqcinblock.chains.scenario import Scenario
from pqcinblock.config import overrides
from pqcinblock.config.options import Group, flag, options_of
from pqcinblock.config.request import Request
from pqcinblock.config.settings import Execution, Settings
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import Override
from pqcinblock.core.names import listed
from pqcinblock.questions.question import Answer, Question

MEASURING = (Group.MEASURING, Group.MEASURING_MORE)
SIMULATING = ("model", "scenario", "set", "simulation_scenario", "scheduler")


def _why_idle(name: str, request: Request[Question], chosen: Sequence[Scenario]) -> str:
    settings, question = request.settings, request.command
    shared = options_of(Settings) | options_of(Execution)
    if name not in question.options():
        return f"{question.name} does not use it"
    is_estimating = name in ("energy", "watts") and settings.watts
    if (
        name in shared
        and shared[name].group in MEASURING
        and settings.input_file
        and not is_estimating
    ):
        return "the times come from a file"
    if name in SIMULATING and settings.runs_simulator == 0:
        return "nothing is simulated"
    if name == "simulation_scenario" and not any(name in each.values() for each in chosen):
        return "no chosen scenario uses the paper's model"
    if name == "mtu" and not (settings.kem or settings.tls):
        return "it is for --kem and --tls"
    if name == "rtt" and not settings.tls:
        return "it is for --tls"
    if name == "clock_ghz" and not (settings.input_file or settings.scheme):
        return "no times are read from a file"
    if name == "model" and question.name == "replay":
        return "the blocks decide the chain"
    return ""


def idle_options(request: Request[Question], chosen: Sequence[Scenario]) -> Iterator[str]:
    for name in request.given:
        if cause := _why_idle(name, request, chosen):
            yield f"{flag(name)} has no effect: {cause}."


def idle_keys(
    keys: Sequence[str], question: Question, chosen: Sequence[Scenario]
) -> dict[str, str]:
    """A note for each key of --set that is known to be idle before any work."""
    cases, notes = question.known_cases(chosen), {}
    for key in keys if chosen else ():
        causes = []
        for case in cases:
            if own := overrides.own_key(case.scenario, key):
                varied = (overrides.own_key(case.scenario, name) for name in case.point)
                causes.append(
                    "--vary replaces it" if own in varied else case.scenario.why_idle(own)
                )
        if all(causes):
            cause = causes[0] if causes else f"{question.name} runs no scenario that has it"
            notes[key] = f"--set {key} has no effect: {cause}."
    return notes


def keys_of_some_chains(keys: Sequence[str], chosen: Sequence[Scenario]) -> Iterator[str]:
    """A design that one chain has and another lacks must not seem to be in both."""
    for key in (key for key in keys if any(key in scenario.values() for scenario in chosen)):
        having = {scenario.chain for scenario in chosen if overrides.own_key(scenario, key)}
        if lacking := listed(each.chain for each in chosen if each.chain not in having):
            yield f"{key} does not apply to {lacking}."


def keys_without_effect(
    changes: Sequence[Override],
    chosen: Sequence[Scenario],
    given: Answer,
    answer_with: Callable[[Sequence[Scenario]], Answer],
) -> Iterator[str]:
    """An answer that is only arithmetic is worked out again with each key as it was."""
    for key in dict.fromkeys(change.key for change in changes) if not given.cases else ():
        was = {(c.chain, c.scenario): {key: c.was} for c in changes if c.key == key}
        try:
            before = [overrides.with_values(s, was.get((s.chain, s.name), {}), "") for s in chosen]
        except InputError:  # Another key's new value needs this one's.
            continue
        if json.dumps(answer_with(before).tables) == json.dumps(given.tables):
            yield f"--set {key} has no effect on this answer."
