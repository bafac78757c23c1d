"""The smallest value of a key at which a scheme regains today's capacity, and what that costs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pqcinblock.errors import InputError
from pqcinblock.plugin import TODAY
from pqcinblock.records import SignatureProfile
from pqcinblock.simulator import models
from pqcinblock.simulator.parameters import Scenario
from pqcinblock.study import overrides, scenarios
from pqcinblock.study.cases import Case

USUAL_KEYS = ("block.witness_discount", "block.weight_limit", "block.gas_limit")
MAX_FACTOR = 2**20
DIGITS = 4
COSTS = (
    *("capacity_tx_per_s", "block_bytes", "propagation_p90_s"),
    *("stale_rate", "late_rate", "missed_rate", "storage_gb_per_year"),
)


def searches(chosen: Sequence[Scenario], keys: Sequence[str]) -> list[tuple[Scenario, str]]:
    for key in keys:
        overrides.require_key(chosen, key.casefold(), "--key")
    pairs = [
        (s, own)
        for s in chosen
        for key in keys or USUAL_KEYS
        if (own := overrides.own_key(s, key.casefold()))
    ]
    for scenario, key in pairs:
        value = scenarios.values_of(scenario)[key]
        if type(value) not in (int, float) or value <= 0:
            raise InputError(f"--key {key}: the search needs a number above 0, not {value!r}")
    return pairs


def smallest(start: float, suffices: Callable[[float], bool | None]) -> float | None:
    """To `DIGITS` significant digits. `suffices` gives None for a value that is not allowed."""
    low = high = start
    while not (verdict := suffices(high)):
        if verdict is None or high >= start * MAX_FACTOR:
            return None
        low, high = high, high * 2
    if high == start:
        return start
    step = 10.0 ** (math.floor(math.log10(low)) + 1 - DIGITS)
    step = max(step, 1) if isinstance(start, int) else step
    below, above = math.floor(low / step), math.ceil(high / step)
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (below, middle) if suffices(round(middle * step, 12)) else (middle, above)
    return type(start)(round(above * step, 12))


def search(
    setting: models.AnySetting, key: str, scheme: SignatureProfile
) -> tuple[dict[str, Any], Case | None]:
    base, goal = setting.scenario, models.capacity_tx_per_s(setting, None)

    def changed(value: float) -> Scenario:
        return overrides.with_values(base, {key: value}, "--key")

    def suffices(value: float) -> bool | None:
        try:
            trial = replace(setting, scenario=changed(value))
        except InputError:
            return None
        return models.capacity_tx_per_s(trial, scheme) >= goal

    start = scenarios.values_of(base)[key]
    value = smallest(start, suffices)
    row = {
        "chain": base.chain,
        "scenario": base.name,
        "variant": scheme.name,
        "key": key,
        "present_value": start,
        "value": value,
        "factor": value and value / start,
        "outcome": "regained" if value else "not regained by this key alone",
    }
    return row, Case(changed(value), {"key": key, "value": value}, scheme.name) if value else None


def with_costs(found: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """Adds what the simulation at each found value gave, and rows for today."""
    identity = ["chain", "scenario", "variant", "key"]
    today = found[["chain", "scenario"]].drop_duplicates().assign(variant=TODAY, key="", outcome="")
    rows = pd.concat([today, found], ignore_index=True)[list(found.columns)]
    simulated = summary.assign(key=summary["key"].fillna("") if "key" in summary else "")
    costs = simulated[simulated["metric"].isin(COSTS)].pivot(
        index=identity, columns="metric", values="mean"
    )
    costs = costs[[metric for metric in COSTS if metric in costs]].reset_index()
    return rows.merge(costs, how="left", on=identity).sort_values("chain", kind="stable")
