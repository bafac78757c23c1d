"""Loads scenarios, built in or the user's."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pqcinblock.datasets import FOLDER
from pqcinblock.errors import InputError, did_you_mean, first_problem
from pqcinblock.inputs.text import TomlFile
from pqcinblock.simulator.models import SCENARIO_TYPES
from pqcinblock.simulator.parameters import Scenario

SCENARIOS = FOLDER / "scenarios"
BLOCKS_KEY = "workload.blocks"
IDENTITY = ("name", "chain", "model", "caveat")
Values = dict[str, Any]
"""A scenario with dotted keys."""


def flatten(nested: Mapping[str, Any], prefix: str = "") -> Values:
    flat: Values = {}
    for key, value in nested.items():
        flat |= (
            flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def values_of(scenario: Scenario) -> Values:
    """The values that a user may change."""
    return {k: v for k, v in flatten(scenario.model_dump(mode="json")).items() if k not in IDENTITY}


def build(values: Values) -> Scenario:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        if section and isinstance(value, str):  # One of a key's named choices.
            value = value.strip().casefold()
        (nested.setdefault(section, {}) if section else nested)[name] = value
    return SCENARIO_TYPES[values["model"], values["chain"]](**nested)


def built_in_names() -> list[str]:
    return sorted({path.stem.rpartition("-")[0] for path in SCENARIOS.glob("*.toml")})


def _built_in(stem: str) -> Values:
    values = flatten(tomllib.loads((SCENARIOS / f"{stem}.toml").read_text(encoding="utf-8")))
    return (_built_in(values.pop("extends")) if "extends" in values else {}) | values


def _base(name: str, chain: str, quick: bool) -> Values | None:
    if not (SCENARIOS / f"{name}-{chain}.toml").is_file():
        return None
    values = _built_in(f"{name}-{chain}")
    smaller = {
        k.removeprefix("quick."): values.pop(k) for k in list(values) if k.startswith("quick.")
    }
    return values | (smaller if quick else {}) | {"name": name}


def absolute_paths(value: Any, folder: Path) -> Any:
    paths = [value] if isinstance(value, str) else value
    if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
        return value  # Validation will name the mistake.
    return [str((folder / Path(path).expanduser()).absolute()) for path in paths]


def _from_file(path: Path, chains: Sequence[str], quick: bool) -> list[Scenario]:
    """The file's values over a built-in scenario, for each chain that has all its keys."""
    file = TomlFile(path)
    own = {k: v for k, v in flatten(file.values).items() if not k.startswith("quick.")}
    extends, model = (str(own.pop(key, "")).strip().casefold() for key in ("extends", "model"))
    if not extends or extends.startswith("parts/"):  # The second is a copy of a built-in file.
        extends = model or "mainnet"
    extends, _, chain = extends.partition("-")
    if extends not in (names := built_in_names()):
        hint = did_you_mean(extends, names)
        raise InputError(
            f"{file.place_of('extends')}: no built-in scenario is named {extends!r}{hint}"
        )
    if chain := str(own.pop("chain", chain)).strip().casefold():
        if chain not in ("bitcoin", "ethereum"):
            raise InputError(
                f"{file.place_of('chain')}: chain must be bitcoin or ethereum, not {chain!r}"
            )
        chains = [chain] if chain in chains else []
    if BLOCKS_KEY in own:
        own[BLOCKS_KEY] = absolute_paths(own[BLOCKS_KEY], path.parent)
    name = path.name.removesuffix(".gz").rsplit(".", 1)[0]
    bases = [
        b | {"name": name, "caveat": b.get("caveat", "")}
        for c in chains
        if (b := _base(extends, c, quick))
    ]
    if bases and not any(own.keys() <= base.keys() for base in bases):
        nearest = min(bases, key=lambda base: len(own.keys() - base.keys()))
        key = next(key for key in own if key not in nearest)
        cause = f"unknown key {key!r} for {nearest['chain']} {extends}{did_you_mean(key, nearest)}"
        raise InputError(f"{file.place_of(key)}: {cause}")
    try:
        return [build(base | own) for base in bases if own.keys() <= base.keys()]
    except ValidationError as error:
        key, cause = first_problem(error)
        raise InputError(f"{file.place_of(key)}: {key} {cause}") from error


def scenario_file(name: str) -> Path | None:
    return None if name.strip().casefold() in built_in_names() else Path(name).absolute()


def load(names: Sequence[str], chains: Sequence[str], quick: bool = False) -> list[Scenario]:
    scenarios = []
    for name in names:
        if (path := scenario_file(name)) is None:
            found = [
                build(b) for chain in chains if (b := _base(name.strip().casefold(), chain, quick))
            ]
        elif path.is_file():
            found = _from_file(path, chains, quick)
        else:
            known = built_in_names()
            remedy = f"give a TOML file or one of {', '.join(known)}"
            raise InputError(f"unknown scenario {name!r}{did_you_mean(name, known)}; {remedy}")
        if not found:
            raise InputError(
                f"the scenario {name} is not for {' or '.join(chains)}; change --model"
            )
        scenarios += found
    labels = [(scenario.chain, scenario.name) for scenario in scenarios]
    for chain, name in (label for label in labels if labels.count(label) > 1):
        raise InputError(f"two {chain} scenarios are named {name!r}; set another name in the file")
    return sorted(scenarios, key=lambda scenario: scenario.chain)
