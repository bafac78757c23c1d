"""Asks the question: it gives its own tables, and the cases to simulate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from pqcinblock.core.declarations import NOT_COVERED, TableDeclaration
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.manifest import PlannedUnit
from pqcinblock.core.names import listed
from pqcinblock.core.records import Aside
from pqcinblock.datasets.profiles import canonical_name
from pqcinblock.pipeline import unused_options
from pqcinblock.pipeline.executors import map_all
from pqcinblock.pipeline.question import Answer, Inquiry
from pqcinblock.pipeline.simulations import Simulator
from pqcinblock.pipeline.stage import Gap, Performed, Phase, Stage, Tables
from pqcinblock.pipeline.stages.imported import Importing
from pqcinblock.results.notes import profile_notes
from pqcinblock.results.schemes_table import schemes_table
from pqcinblock.results.units import TableUnit, unit_name


def _refuse_repeats(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise InputError(f"{name} is given twice among the inputs; keep one, or rename one")
        seen.add(name.casefold())


class Answering(Stage):
    name = "answer"
    phase = Phase.ANSWER
    declared_tables = (TableDeclaration("schemes"),)

    def prepare(self) -> None:
        measured = {t.variant.name for t in self.run.manifest.targets if not t.baseline_only}
        imported = self.run.stage(Importing).imported.profiles.schemes
        names = [*measured, *(scheme.name for scheme in imported)]
        _refuse_repeats(names)
        self._require_named_schemes(names)

    def _require_named_schemes(self, names: Sequence[str]) -> None:
        known = {each.casefold() for name in names for each in (name, name.partition("@")[0])}
        cases = self.question.known_cases(self.run.scenarios)
        for scenario in (*self.run.scenarios, *(case.scenario for case in cases)):
            for key, wanted in scenario.named_schemes.items():
                for name in wanted:
                    if canonical_name(name).casefold() not in known:
                        raise InputError(
                            f"{key}: {name} is not in this run{did_you_mean(name, names)}; "
                            "add it with --sign or --scheme"
                        )

    @cached_property
    def simulator(self) -> Simulator:
        return Simulator(self.run.profiles, self.run.workloads, self.question.seed)

    def _map(self, function: Callable[[Any], Any], work: Sequence[Any]) -> list[Any]:
        def progress(done: int, total: int) -> None:
            self.run.reporter.progress("Applying the rules", done, total, "")

        return map_all(function, work, self.question.jobs, progress)

    @cached_property
    def answer(self) -> Answer:
        run, schemes = self.run, self.run.profiles.schemes
        if not schemes:
            return Answer()
        inquiry = Inquiry(
            scenarios=run.scenarios,
            schemes=[scheme for scheme in schemes if scheme.has_sizes],
            chain_of=self.simulator.chain_of,
            blocks=run.workloads.blocks(self.question.block_files),
            map=self._map,
        )
        answer = self.question.answer(inquiry)
        notes = [*answer.notes, *unused_options.keys_without_effect(run, inquiry, answer)]
        if not self.question.shows_coverage:
            notes += self._coverage_notes(inquiry)
        if rows := [{"note": note} for note in notes]:
            return replace(answer, tables={**answer.tables, "notes": rows})
        return answer

    def _coverage_notes(self, inquiry: Inquiry) -> Iterator[str]:
        uncovered: dict[tuple[str, str], list[str]] = {}
        for case in self.question.known_cases(inquiry.scenarios):
            chain, place = (
                inquiry.chain_of(case.scenario),
                (case.scenario.chain, case.scenario.name),
            )
            uncovered.setdefault(place, []).extend(
                s.name for s in inquiry.schemes if not chain.covers(s)
            )
        for (chain_name, name), names in uncovered.items():
            if names:
                title = self.run.manifest.declaration(chain_name, name).title
                yield f"{listed(names)}: {NOT_COVERED} on {title} ({name}), so with no figures."

    def plan(self) -> Sequence[PlannedUnit]:
        return [
            PlannedUnit(name=unit_name("tables", [table], rows), table=table)
            for table, rows in self.answer.tables.items()
        ]

    def perform(self, units: Sequence[PlannedUnit]) -> Performed:
        for unit in units:
            yield unit, TableUnit(rows=self.answer.tables[unit.table])

    @cached_property
    def _saved(self) -> dict[str, pd.DataFrame]:
        saved = (unit for unit in self.planned if self.folder.has_unit(unit.name))
        rows = {unit.table: self.folder.read_unit(unit.name, TableUnit).rows for unit in saved}
        return {table: pd.DataFrame(own) for table, own in rows.items() if own}

    def tables(self) -> Tables:
        return self._saved | {"schemes": schemes_table(self.run.profiles.schemes)}

    def notes(self, tables: Tables) -> Iterator[str | Aside]:
        if "notes" in self._saved:
            yield from self._saved["notes"]["note"]
        yield from profile_notes(self.run.profiles, self.run.manifest, tables)

    def gaps(self) -> Iterator[Gap]:
        for unit in self.planned:
            if not self.folder.has_unit(unit.name):
                yield Gap(f"the table {unit.table}", unit.table, unit.name)
