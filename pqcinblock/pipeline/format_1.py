"""Presents a folder of format 1 as one of today's format. Nothing in it is changed.

Format 1 names a simulator unit by its place in a list, and lists none. So the plan is worked out
again from the settings, and the units are matched to it by what they hold.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pqcinblock.config.grids import parse_grid
from pqcinblock.config.overrides import key_among
from pqcinblock.config.request import validated
from pqcinblock.config.settings import Settings
from pqcinblock.core.keys import Values
from pqcinblock.core.manifest import (
    Manifest,
    PlannedSimulation,
    PlannedUnits,
    Record,
    StoredScenario,
)
from pqcinblock.pipeline.benchmark_plan import plan_measurements
from pqcinblock.plugin import TODAY
from pqcinblock.questions import questions
from pqcinblock.questions.break_even import FIRST_COLUMNS
from pqcinblock.questions.sweep import points
from pqcinblock.results.folder import ResultsFolder, as_record, read_json
from pqcinblock.results.measurements import read_benchmark
from pqcinblock.results.profiles import read_profiles
from pqcinblock.results.units import Row, TableUnit
from pqcinblock.simulator import registry

SIMULATOR_UNIT = re.compile(r"\d{8}")
TABLES = {
    "break-even": ("break-even",),
    "replay": ("replay",),
    "migration": ("migration", "adoption"),
}
Place = tuple[str, str, str, str]
"""Chain, scenario, point as JSON, and variant."""


class OldSimulation(Record):
    chain: str
    scenario: str
    point: dict[str, Any]
    samples: dict[str, dict[str, list[float]]]
    details: dict[str, dict[str, Row]]


def with_declarations(manifest: Manifest) -> Manifest:
    """Every metric of format 1 is still declared, under the same name."""
    chains = {
        (stored.chain, stored.model): chain.declaration(stored.values)
        for stored in manifest.scenarios
        if (chain := registry.find(stored.model, stored.chain))
    }
    tables = questions()[manifest.kind].tables if manifest.kind in questions() else ()
    return manifest.model_copy(update={"chains": tuple(chains.values()), "tables": tables})


class Format1Folder(ResultsFolder):
    def __init__(self, path: Path, manifest: Manifest) -> None:
        super().__init__(path, manifest)
        self._converted: dict[str, Any] = {}
        if manifest.kind not in questions():
            return
        given = {k: v for k, v in manifest.settings.items() if v is not None}
        benchmark = tuple(
            unit.model_copy(
                update={"name": f"benchmark/{unit.target:05}-{unit.task}-{unit.round:04}"}
            )
            for unit in plan_measurements(manifest.targets, validated(Settings, given))
        )
        tables = {table: f"tables/{table}" for table in TABLES.get(manifest.kind, ())}
        self._list(PlannedUnits(benchmark=benchmark, tables=tables))
        self._list(PlannedUnits(benchmark=benchmark, simulator=self._simulations(), tables=tables))

    def _list(self, units: PlannedUnits) -> None:
        self.manifest = self.manifest.model_copy(update={"units": units})

    def _unit_content(self, name: str) -> Any:
        if name in self._converted:
            return self._converted[name]
        content = read_json(self.unit_path(name))
        if name == "tables/break-even":  # Its costs and its rows for today are joined at load.
            rows = as_record(TableUnit, content, self.unit_path(name)).rows
            searched = (row for row in rows if row.get("variant") != TODAY)
            return {"rows": [{c: row.get(c) for c in FIRST_COLUMNS} for row in searched]}
        return content

    def _simulations(self) -> tuple[PlannedSimulation, ...]:
        """Those that the folder has, each counted once, then those that it lacks."""
        planned, counts, seen = [], Counter[Place](), set[str]()
        for path in sorted((self.path / "units" / "simulator").glob("*.json")):
            if not SIMULATOR_UNIT.fullmatch(path.stem):
                continue
            unit, name = as_record(OldSimulation, read_json(path), path), f"simulator/{path.stem}"
            if converted := self._convert(unit, counts, seen):
                self._converted[name] = converted
                variants = tuple(converted["samples"])
                planned.append(_planned(name, unit.chain, unit.scenario, variants))
        for scenario, point, variant in self._expected():
            place = scenario.chain, scenario.name, _spelled(point), variant
            if counts[place] < scenario.replications:
                name = "simulator/unknown"
                planned.append(_planned(name, scenario.chain, scenario.name, (variant,)))
        return tuple(planned)

    def _convert(self, unit: OldSimulation, counts: Counter[Place], seen: set[str]) -> Values:
        """Empty for a repeat, which a resumed run could write under a second number."""
        places = [(unit.chain, unit.scenario, _spelled(unit.point), v) for v in unit.samples]
        series = [values for metrics in unit.samples.values() for values in metrics.values()]
        if not series:
            return {}
        first, count, content = counts[places[0]], len(series[0]), repr(unit)
        is_copy = content in seen and any(len(set(values)) > 1 for values in series)
        replications = self.manifest.scenario(unit.chain, unit.scenario).replications
        if is_copy or first + count > replications:
            return {}
        seen.add(content)
        counts.update(dict.fromkeys(places, count))
        details = {
            variant: {f"simulator/{table}": row for table, row in tables.items()}
            for variant, tables in unit.details.items()
        }
        return dict(unit) | {"replications": range(first, first + count), "details": details}

    def _expected(self) -> Iterator[tuple[StoredScenario, Values, str]]:
        """Each scenario, point and variant that the run was to simulate."""
        manifest = self.manifest
        if manifest.kind == "break-even":
            yield from ((scenario, {}, TODAY) for scenario in manifest.scenarios)
            yield from self._searched()
        if manifest.kind not in ("study", "sweep"):
            return
        schemes = read_profiles(self, read_benchmark(self)).schemes
        grid = parse_grid(manifest.settings.get("vary", ()))
        for scenario in manifest.scenarios if schemes else ():
            variants = [scheme.name for scheme in schemes]
            if scenario in manifest.capacity_scenarios:
                variants = [TODAY, *(scheme.name for scheme in schemes if scheme.has_sizes)]
            keys = [k for k in grid if key_among(scenario.values, k, scenario.chain, scenario.name)]
            yield from ((scenario, p, variant) for p in points(grid, keys) for variant in variants)

    def _searched(self) -> Iterator[tuple[StoredScenario, Values, str]]:
        if not self.has_unit("tables/break-even"):
            return
        for row in self.read_unit("tables/break-even", TableUnit).rows:
            if row["outcome"] == "regained":
                point = {"key": row["key"], "value": row["value"]}
                yield self.manifest.scenario(row["chain"], row["scenario"]), point, row["variant"]


def _spelled(point: Values) -> str:
    """One spelling for 4 and 4.0: the table of a break-even search holds its values as floats."""
    return json.dumps({k: float(v) if type(v) is int else v for k, v in point.items()})


def _planned(name: str, chain: str, scenario: str, variants: tuple[str, ...]) -> PlannedSimulation:
    return PlannedSimulation(name=name, chain=chain, scenario=scenario, variants=variants)
