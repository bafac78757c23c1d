"""The report's controls, and the cells that each combination of them shows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pqcinblock.core.declarations import CAPACITY, FULL_BLOCK, LOST, Control
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer import marks
from pqcinblock.visualizer.report.glossary import is_changed
from pqcinblock.visualizer.scenario_result import ScenarioResult
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet
from pqcinblock.visualizer.tables.simulation import FEE_AT_TODAYS_RATE, KEPT
from pqcinblock.visualizer.terms.columns import Column, metric_columns
from pqcinblock.visualizer.terms.keys import choice_of, words_of
from pqcinblock.visualizer.wording import joined, number, setting, setting_of

VERDICT = Column(
    "verdict",
    "Verdict",
    "Whether the chain works, by the study's thresholds. At the run's own setting it is the "
    "study's result. At others it is given only where the network model leaves a wide margin; "
    "nearer the limit, no figures are offered.",
)
UNDECIDED = "Not offered: only a simulation can tell whether the chain works here."


class Point(NamedTuple):
    metrics: Mapping[str, float]
    """Empty where the rules do not cover the scheme."""
    fallback: str = ""
    failures: tuple[str, ...] | None = ()
    """The metrics by which the chain does not work. None if only a simulation could say."""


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

    def _text(self, key: str, value: Any) -> str:
        choice = choice_of(key, value)
        return choice.label if choice else setting_of(self.part.declaration, key, value)

    def _control(self, control: Control) -> dict[str, Any]:
        key, scenario = control.key, self.part.scenario
        own, todays = scenario.values[key], dict(scenario.todays_rules)
        if key in todays:
            was = f"Today: {self._text(key, todays[key])}"
        else:
            is_todays = key in (note.key for note in self.part.declaration.key_notes)
            when = "Today" if is_todays and not is_changed(scenario, key) else "This run"
            was = f"{when}: {self._text(key, own)}"
        return {
            "key": key,
            "name": f"{scenario.chain}.{key}",
            "label": words_of(key).label,
            "definition": words_of(key).definition,
            "options": [
                (setting(v).replace(",", ""), self._text(key, v)) for v in self.choices[key]
            ],
            "own": self.choices[key].index(own),
            "was": was,
        }

    @property
    def controls(self) -> list[dict[str, Any]]:
        return list(map(self._control, self.part.declaration.controls))

    @cached_property
    def sheet(self) -> Sheet:
        """Its headings, rows and small print. The page fills in the figures."""
        part, chain = self.part, self.part.declaration
        metrics = [chain.metric(name) for name in (CAPACITY, FULL_BLOCK)]
        headings = [KEPT, metrics[0].heading, FEE_AT_TODAYS_RATE, metrics[1].heading]
        blank = dict.fromkeys(headings, Cell("…", math.nan)) | {VERDICT.heading: Cell("…")}
        labels = part.schemes["label"]
        rows = [Row({"Variant": Cell(labels[v]), **blank}, variant=v) for v in self.points]
        causes = {point.fallback for own in self.points.values() for point in own if point} - {""}
        footnotes = [
            f"{marks.FALLBACK} {'. Or: '.join(sorted(causes))}." if causes else "",
            *marks.footnotes(part.results, marks.FAILING, ()),
            *(note.text for note in chain.key_notes),
        ]
        return Sheet(
            f"what-if-{part.stem}",
            f"What if: {part.title}",
            rows,
            footnotes=list(filter(None, footnotes)),
            own_columns=[*metric_columns(metrics), VERDICT],
            scenario=part.stem,
        )

    def _verdict(self, failures: Sequence[str]) -> str:
        if not failures:
            return "The chain works."
        causes = joined([self.part.declaration.metric(name).label.lower() for name in failures])
        return f"{self.part.declaration.title} does not work: {causes}."

    def _cells(self, point: Point | None) -> list[Any]:
        """The length of its bar, its signs, and a text for each heading after the first."""
        no_figures = [0, "", *[""] * (len(self.sheet.headings) - 2)]
        if point is None:
            return [*no_figures, "These rules cannot be combined."]
        if not (metrics := point.metrics):
            return [*no_figures, "These rules do not cover it."]
        if metrics[LOST] > 0:
            return [*no_figures, "It fits no block."]
        if point.failures is None:
            return [*no_figures, UNDECIDED]
        kept = metrics[CAPACITY] / (self.part.value(TODAY, CAPACITY) or math.nan)
        cost = metrics["cost_per_tx"] / (self.part.value(TODAY, "cost_per_tx") or math.nan)
        numbers = 100 * kept, metrics[CAPACITY], cost, metrics.get(FULL_BLOCK, math.nan) / 1e6
        signs = marks.FALLBACK * bool(point.fallback) + marks.FAILING * bool(point.failures)
        share = round(kept, 3) if kept > 0 else 0
        return [share, signs, *map(number, numbers), self._verdict(point.failures)]

    @property
    def cells(self) -> list[list[list[Any]]]:
        """For each row of the sheet, and each combination."""
        return [list(map(self._cells, points)) for points in self.points.values()]
