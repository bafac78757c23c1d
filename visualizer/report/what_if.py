"""The report's controls, and the cells that each combination of them shows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pqcinblock.core.declarations import CAPACITY, FULL_BLOCK, LOST
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.scenario_result import ScenarioResult
from pqcinblock.visualizer.tables.simulation import KEPT
from pqcinblock.visualizer.wording import number, setting_of

HEADINGS = ("Capacity (tx/s)", KEPT, "Fee at today's rate (× today)", "Full block (MB)")


class Point(NamedTuple):
    metrics: Mapping[str, float]
    """Empty where the rules do not cover the scheme."""
    fallback: str


def choices_of(part: ScenarioResult) -> dict[str, list[Any]]:
    """The scenario's own value is always one."""
    choices = {}
    for control in part.declaration.controls:
        own = part.scenario.values[control.key]
        choices[control.key] = list(control.choices)
        if own not in control.choices:
            choices[control.key].append(own)
    return choices


@dataclass(frozen=True)
class WhatIf:
    part: ScenarioResult
    choices: Mapping[str, Sequence[Any]]
    points: Mapping[str, Sequence[Point | None]]
    """For each variant, one for each combination. The last control changes fastest."""

    @property
    def controls(self) -> list[dict[str, Any]]:
        chain, values = self.part.declaration, self.part.scenario.values
        return [
            {
                "key": control.key,
                "label": control.label,
                "texts": [setting_of(chain, control.key, v) for v in self.choices[control.key]],
                "own": self.choices[control.key].index(values[control.key]),
            }
            for control in chain.controls
        ]

    def _cells(self, point: Point | None) -> list[Any]:
        """The length of its bar, a text for each of `HEADINGS`, and a remark."""
        no_figures = [0, *[""] * len(HEADINGS)]
        if point is None:
            return [*no_figures, "Not allowed."]
        if not point.metrics:
            return [*no_figures, "These rules do not cover it."]
        if point.metrics[LOST] > 0:
            return [*no_figures, "It fits no block."]
        metrics = point.metrics
        kept = metrics[CAPACITY] / (self.part.value(TODAY, CAPACITY) or math.nan)
        cost = metrics["cost_per_tx"] / (self.part.value(TODAY, "cost_per_tx") or math.nan)
        numbers = metrics[CAPACITY], 100 * kept, cost, metrics.get(FULL_BLOCK, math.nan) / 1e6
        remarks = []
        if point.fallback:
            remarks.append(f"{point.fallback}.")
        if metrics.get("proving_load", 0) > 1:
            remarks.append("One prover falls behind.")
        return [round(kept, 3) if kept > 0 else 0, *map(number, numbers), " ".join(remarks)]

    def cells(self, variant: str) -> list[list[Any]]:
        return list(map(self._cells, self.points[variant]))
