"""Runs a question's transactions and blocks on real engines, each unit in a worker process."""

import base64
import pickle
import tempfile
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.benchmarker.selection import Selection
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.config import scenarios
from pqcinblock.core.counts import Block
from pqcinblock.core.errors import InputError
from pqcinblock.core.manifest import PlannedUnit
from pqcinblock.core.records import Failure, Scheme, SignatureProfile
from pqcinblock.execution.trial import Chosen, Trial
from pqcinblock.pipeline.question import AnyChain, Question
from pqcinblock.pipeline.stage import Gap, Performed, Phase, Stage, Tables
from pqcinblock.pipeline.stages.answer import Answering
from pqcinblock.pipeline.stages.benchmark import Benchmark
from pqcinblock.pipeline.targets import open_selection
from pqcinblock.plugin import SchemeError
from pqcinblock.results import engine_files
from pqcinblock.results.measurements import labelled
from pqcinblock.results.units import ExecutedUnit, unit_name

FORKS = {"mainnet": "Osaka", "glamsterdam": "Amsterdam"}
"""go-ethereum's name for the prices of each of these scenarios."""
BLOCKS = "blocks"


class EngineQuestion(Question):
    """One that has work for this stage."""

    @abstractmethod
    def transactions(self, own: Sequence[Block[Any]]) -> list[Chosen]: ...

    @abstractmethod
    def verifier_code(self) -> bytes: ...

    @property
    @abstractmethod
    def has_whole_blocks(self) -> bool: ...


class Work(NamedTuple):
    scenario: str
    variant: str
    chain: AnyChain
    trial: Trial


def _trial_on(chain: AnyChain, scheme: Scheme) -> Trial:
    """With go-ethereum's fork, if one has the prices. Only some bind today's signatures."""
    scenario, trial = chain.scenario, Trial(chain.conditions, Path(), scheme=scheme)
    if scenario.real_chain != "ethereum":
        return trial
    values = scenario.values()
    prices = [key for key in values if key.startswith("gas.")]
    binding = [key for key in prices if scheme or key in scenario.chain_rules]
    for known in scenarios.load(list(FORKS), ["ethereum"]):
        own = {key: value for key, value in known.values().items() if key in prices}
        if all(own[key] == values[key] for key in binding):
            conditions = chain.under(scenario.changed(own)).conditions
            return replace(trial, conditions=conditions, fork=FORKS[known.name])
    return trial


class Executing(Stage):
    name = "execute"
    phase = Phase.EXECUTE

    @cached_property
    def _work(self) -> dict[PlannedUnit, Work]:
        if not isinstance(self.question, EngineQuestion):
            return {}
        planned = {}
        for work in self._all_work(self.question):
            labels = [work.chain.scenario.chain, work.scenario, work.variant]
            name = unit_name(self.name, labels, [labels, work.trial.is_of_blocks])
            planned[PlannedUnit(name=name, variants=(work.variant,))] = work
        return planned

    def _all_work(self, question: EngineQuestion) -> Iterator[Work]:
        run = self.run
        txs = question.transactions(run.workloads.blocks(question.block_files))
        schemes = [scheme for scheme in run.profiles.schemes if scheme.has_sizes]
        for chain in map(run.stage(Answering).simulator.chain_of, run.scenarios if schemes else ()):
            scenario, subjects = chain.scenario, chain.subjects(schemes)
            own = [tx for tx in txs if tx.chain == scenario.real_chain]
            code = question.verifier_code() if scenario.real_chain == "ethereum" else b""
            for name, under, scheme in subjects:
                covered, verifier = own if under.covers(scheme) else [], code if scheme else b""
                if covered or verifier:
                    trial = replace(_trial_on(under, scheme), txs=covered, verifier=verifier)
                    yield Work(scenario.name, name, under, trial)
            if question.has_whole_blocks:
                others = [scheme for scheme in schemes if chain.covers(scheme)]
                trial = _trial_on(chain, next(iter(others), None))
                trial = replace(trial, scheme=None, is_of_blocks=True, others=others)
                yield Work(scenario.name, BLOCKS, chain, trial)

    def plan(self) -> Sequence[PlannedUnit]:
        return list(self._work)

    @cached_property
    def _selection(self) -> Selection:
        return open_selection(self.question, self.question.timeout, self.run.reporter)

    def _providers_of(self, scheme: SignatureProfile) -> list[tuple[str, dict[str, Any]]]:
        """Those that were measured, or else the usual ones. There are none if it cannot sign."""
        if measured := labelled(self.run.stage(Benchmark).measurements).get(scheme.name):
            providers = self.run.manifest.providers
            return [
                (providers[name].location, asdict(part)) for name, part in measured.target.parts
            ]
        selection = self._selection
        try:
            found = selection.variants([scheme.variant or scheme.name], (), quick=False, kem=False)
            assigned = selection.assign(found[0]) if len(found) == 1 else []
        except InputError:
            return []
        parts = assigned[0] if assigned and scheme.origin != "unmeasured" else ()
        return [(selection.provider(name).location, asdict(part)) for name, part in parts]

    def perform(self, units: Sequence[PlannedUnit]) -> Performed:
        progress = self.run.reporter.progress
        for done, unit in enumerate(units):
            work = self._work[unit]
            progress(
                "Executing", done, len(units), f"{work.variant} on {work.chain.scenario.chain}"
            )
            try:
                yield unit, self._executed(work)
            except SchemeError as error:
                place = f"on {work.chain.scenario.chain} ({work.scenario})"
                yield unit, Failure(self.name, self.name, work.variant, f"{place}: {error}")
        progress("Executing", len(units), len(units), "")

    def _executed(self, work: Work) -> ExecutedUnit:
        question, trial = self.question, work.trial
        supervisor = Supervisor(question.timeout, question.liboqs, question.jdk)
        request = {"task": self.name, "module": "pqcinblock.execution.task"}
        parts = self._providers_of(trial.scheme) if trial.scheme else []
        with tempfile.TemporaryDirectory() as scratch:
            packed = base64.b64encode(pickle.dumps(replace(trial, scratch=Path(scratch)))).decode()
            found = supervisor.run(request | {"parts": parts, "trial": packed})
        if not trial.is_of_blocks:
            found["rows"] = [
                {"variant": work.variant} | row | _priced(work, row) for row in found["rows"]
            ]
            found["vectors"] = [{"variant": work.variant} | each for each in found["vectors"]]
        return ExecutedUnit(chain=work.chain.scenario.chain, scenario=work.scenario, **found)

    @property
    def _saved(self) -> list[ExecutedUnit]:
        saved = (unit for unit in self.planned if self.folder.has_unit(unit.name))
        return [self.folder.read_unit(unit.name, ExecutedUnit) for unit in saved]

    def tables(self) -> Tables:
        return engine_files.engine_tables(self._saved) if self.planned else {}

    def files(self) -> Mapping[str, str]:
        return engine_files.vector_files(self._saved) | engine_files.node_file(self._saved)

    def notes(self, tables: Tables) -> Iterator[str]:
        return (note for unit in self._saved for note in unit.notes)

    def failures(self) -> Iterator[Failure]:
        return engine_files.disagreements(self._saved)

    def gaps(self) -> Iterator[Gap]:
        for unit in self.planned:
            if not self.folder.has_unit(unit.name):
                yield Gap(
                    f"the execution of {unit.variants[0]}", self.name, unit.name, unit.variants[0]
                )


def _priced(work: Work, row: Mapping[str, Any]) -> dict[str, Any]:
    """What `cost` gives for the row's transaction, and whether the model expects it to be valid."""
    txs = (tx for tx in work.trial.txs if tx.name == row["transaction"])
    for tx in txs:
        for priced in work.chain.cost_rows(work.trial.scheme, tx.counts):
            if priced.get("use", "") == row.get("use", ""):
                fits = priced["fits"] and row.get("fits", True)
                return {"usual": round(priced.get("weight") or priced["gas"]), "fits": bool(fits)}
    return {}
