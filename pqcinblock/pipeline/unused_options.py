"""Says which of the user's options and keys change nothing, so that none is ignored in silence."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pqcinblock.chains.scenario import Scenario
from pqcinblock.config import overrides
from pqcinblock.config.options import flag
from pqcinblock.core.errors import InputError
from pqcinblock.core.names import listed
from pqcinblock.pipeline.question import Answer, Inquiry, Question
from pqcinblock.pipeline.stage import Run


def unused_flags(run: Run) -> Iterator[str]:
    question = run.question
    for option in question.usages():
        if option in question.model_fields_set:
            causes = [question.why_unused(option, run.scenarios)]
            causes += (stage.why_unused(option) for stage in run.stages)
            if cause := next(filter(None, causes), ""):
                yield f"{flag(option)} has no effect: {cause}."


def unused_keys(
    keys: Sequence[str], question: Question, chosen: Sequence[Scenario]
) -> dict[str, str]:
    """A note for each key of --set that is known to change nothing, before any work."""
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


def keys_without_effect(run: Run, inquiry: Inquiry, given: Answer) -> Iterator[str]:
    """An answer that is only arithmetic is worked out again with each key as it was."""
    if given.cases:
        return
    changes = run.manifest.overrides
    for key in dict.fromkeys(change.key for change in changes):
        was = {(c.chain, c.scenario): {key: c.was} for c in changes if c.key == key}
        try:
            before = [
                overrides.with_values(scenario, was.get((scenario.chain, scenario.name), {}), "")
                for scenario in inquiry.scenarios
            ]
        except InputError:  # Another key's new value needs this one's.
            continue
        other = run.question.answer(replace(inquiry, scenarios=before))
        if json.dumps(other.tables) == json.dumps(given.tables):
            yield f"--set {key} has no effect on this answer."
