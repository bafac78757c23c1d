"""What the tables' headings mean, and where each scenario value comes from."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pqcinblock.core.declarations import CAPACITY, ChainDeclaration
from pqcinblock.core.keys import IDENTITY
from pqcinblock.core.manifest import Manifest, StoredScenario
from pqcinblock.core.names import slug
from pqcinblock.datasets import scenario_files
from pqcinblock.datasets.scenario_file import ScenarioFile, read_built_in
from pqcinblock.visualizer.tables.simulation import (
    FEE_AT_TODAYS_RATE,
    KEPT,
    KEPT_RANGE,
    OF_CLASSICAL,
)
from pqcinblock.visualizer.wording import setting_of

CONTENTS = ("block", "spend", "gas", "signature", "aggregation", "workload")
"""The sections of a scenario that set what a block holds."""


class Term(NamedTuple):
    chain: str
    heading: str
    definition: str
    better: str
    sections: Sequence[str]

    @property
    def anchor(self) -> str:
        return f"term-{slug(self.chain)}-{slug(self.heading)}"


def _terms(chain: ChainDeclaration, sections: Sequence[str]) -> Iterator[Term]:
    def term(heading: str, definition: str, better: str, more: Sequence[str] = ()) -> Term:
        known = [name for name in (*more, *CONTENTS) if name in sections]
        return Term(chain.chain, heading, definition, better, known)

    for metric in chain.metrics:
        yield term(metric.heading, metric.definition, metric.better, metric.rests_on)
        if metric.name == CAPACITY:
            yield term(KEPT, "Capacity as a share of that of the chain as it is today.", "more")
            definition = "Capacity as a share of that of today's signatures under the same rules."
            yield term(OF_CLASSICAL, definition, "more")
            yield term(KEPT_RANGE, "Over the sampled blocks and the benchmark's rounds.", "neither")
            definition = f"The mean transaction's {chain.cost_unit}, over that on today's chain."
            yield term(FEE_AT_TODAYS_RATE, definition, "less")


def terms_of(manifests: Sequence[Manifest]) -> dict[tuple[str, str], Term]:
    """By chain and heading. Where the paper's model has the same heading, mainnet's is kept."""
    terms: dict[tuple[str, str], Term] = {}
    for manifest in manifests:
        chains = [(s, manifest.declaration(s.chain, s.name)) for s in manifest.scenarios]
        for scenario, chain in sorted(chains, key=lambda pair: pair[1].has_capacity):
            sections = [key.partition(".")[0] for key in scenario.values]
            terms |= {(term.chain, term.heading): term for term in _terms(chain, sections)}
    return terms


def _built_in_base(scenario: StoredScenario) -> ScenarioFile:
    """A user's scenario is taken to extend the built-in one of its model."""
    for name in (scenario.name, scenario.model, "mainnet"):
        path = scenario_files().get((name, scenario.chain))
        if path and read_built_in(path).values["model"] == scenario.model:
            return read_built_in(path)
    return ScenarioFile(description="", values={}, sources={})


def sourced_values(manifest: Manifest, scenario: StoredScenario) -> list[dict[str, Any]]:
    chain, base = manifest.declaration(scenario.chain, scenario.name), _built_in_base(scenario)
    rows = []
    for key, value in scenario.values.items():
        if key in IDENTITY or value in (None, [], ""):
            continue
        is_changed = base.values.get(key, value) != value
        source = "Set for this run." if is_changed else base.sources.get(key, "")
        if note := chain.key_note(key):
            source += f" {note.text}"
        rows.append({"key": key, "value": setting_of(chain, key, value), "source": source})
    return rows
