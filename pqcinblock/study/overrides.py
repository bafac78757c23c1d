"""Applies KEY=VALUE overrides to scenarios."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pqcinblock.errors import InputError, did_you_mean, first_problem
from pqcinblock.simulator.parameters import Scenario
from pqcinblock.study.scenarios import BLOCKS_KEY, absolute_paths, build, flatten, values_of


def parse_value(text: str) -> Any:
    """A TOML value, or else the text itself, so that words and paths need no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def split_assignment(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"{option} {text}: write it as KEY=VALUE")
    return key.strip().casefold(), value


def own_key(scenario: Scenario, key: str) -> str | None:
    """The scenario's key for this one, which may begin with a chain's or a scenario's name."""
    keys = values_of(scenario)
    for prefix in (scenario.chain, scenario.name.casefold(), scenario.chain):
        key = key if key in keys else key.removeprefix(f"{prefix}.")
    return key if key in keys else None


def require_key(scenarios: Sequence[Scenario], key: str, option: str) -> None:
    if not any(own_key(scenario, key) for scenario in scenarios):
        hint = did_you_mean(key, {name for scenario in scenarios for name in values_of(scenario)})
        raise InputError(
            f"{option} {key}: no chosen scenario has this key{hint}; see `pqcinblock scenarios`"
        )


def with_values(scenario: Scenario, changes: Mapping[str, Any], option: str) -> Scenario:
    """Keys that this scenario lacks are another scenario's, and are passed over."""
    values = flatten(scenario.model_dump(mode="json"))
    for key, value in changes.items():
        if (name := own_key(scenario, key)) == BLOCKS_KEY:
            values[BLOCKS_KEY] = absolute_paths(value, Path.cwd())
        elif name:  # `workload.table=2016` is text, though it reads as a number.
            values[name] = str(value) if isinstance(values[name], str) else value
    try:
        return build(values)
    except ValidationError as error:
        key, cause = first_problem(error)
        raise InputError(" ".join(filter(None, (option, key, cause)))) from error
