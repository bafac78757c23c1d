"""`pqcinblock proposals`."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import (
    identity,
    in_order,
    kept_shares,
    range_columns,
    rows_by_variant,
)
from pqcinblock.config.overrides import set_keys
from pqcinblock.config.scenarios import overruled_keys
from pqcinblock.core.declarations import AGAINST_TODAY, CAPACITY, FULL_BLOCK, LOST, TableDeclaration
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets import proposal_names, scenario_files
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows
from pqcinblock.plugin import TODAY

METRICS = (
    *(CAPACITY, "cost_per_tx" + AGAINST_TODAY, FULL_BLOCK),
    *("relay_gb_per_month", "proving_load", LOST, "cost_per_tx_before" + AGAINST_TODAY),
)
WORST = ("verify_ms", "size_bytes")
COLUMNS = (
    *("chain", "scenario", "variant", "share_of_today", "range_low", "range_high", *METRICS),
    *("worst_verify_ms", "worst_size_bytes", "fallback", "source", "share_of_classical"),
    *("covered", "is_draft", "read_on"),
)


class Proposals(QuestionCommand):
    """Set the published proposals side by side: capacity, fee, size, bandwidth, worst case."""

    name = "proposals"
    simulates = False
    tables = (TableDeclaration("proposals", "The proposals side by side"),)
    shows_coverage = True

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "mainnet", *proposal_names()

    def _overruled(self, scenario: Scenario) -> list[str]:
        return overruled_keys(scenario, set_keys(self.set, scenario))

    def narrow(self, scenarios: Sequence[Scenario]) -> Sequence[Scenario]:
        """One that --set has made into something else is left out, or renamed if it was named."""
        if not self.scenario:
            return [scenario for scenario in scenarios if not self._overruled(scenario)]
        return [self._renamed(s) if self._overruled(s) else s for s in scenarios]

    def _renamed(self, scenario: Scenario) -> Scenario:
        changes = ", ".join(f"{key}={scenario.values()[key]}" for key in self._overruled(scenario))
        name = f"{scenario.name} with {changes}"
        return scenario.changed({"name": name, "source": "", "is_draft": False})

    def answer(self, inquiry: Inquiry) -> Answer:
        chains = list(map(inquiry.chain_of, inquiry.scenarios))
        by_scenario = inquiry.map(partial(_rows, inquiry.schemes), chains)
        rows = _with_one_today([row for own in by_scenario for row in own])
        return Answer(tables={"proposals": rows}, notes=list(self._left_out(inquiry.scenarios)))

    def _left_out(self, scenarios: Sequence[Scenario]) -> Iterator[str]:
        kept = {(scenario.name, scenario.real_chain) for scenario in scenarios}
        for name, chain in () if self.scenario else sorted(scenario_files().keys() - kept):
            if name in proposal_names() and ("mainnet", chain) in kept:
                yield f"{name} is left out, since --set replaces a value that defines it."


def _with_one_today(rows: Rows) -> Rows:
    """A chain has a further one only for a scenario whose conditions change it."""
    distinct: dict[object, dict[str, Any]] = {}
    for number, row in enumerate(rows):
        is_today = row["variant"] == TODAY
        distinct.setdefault(json.dumps(row | {"scenario": ""}) if is_today else number, row)
    return list(distinct.values())


def _rows(schemes: Sequence[SignatureProfile], chain: AnyChain) -> Rows:
    scenario = chain.scenario
    rows = [row | {"covered": True} for row in rows_by_variant(chain, schemes, _figures)]
    rows += [identity(chain, s.name) | {"covered": False} for s in schemes if not chain.covers(s)]
    origin = {"source": scenario.source, "is_draft": scenario.is_draft, "read_on": scenario.read_on}
    return in_order(COLUMNS, [row if row["variant"] == TODAY else row | origin for row in rows])


def _figures(chain: AnyChain, scheme: Scheme) -> Rows:
    figures, worst = chain.with_ratios(scheme), chain.worst_blocks(scheme)
    return [
        kept_shares(chain, scheme)
        | range_columns(chain.ranges(scheme, kept_shares)["share_of_today"])
        | {name: figures.get(name) for name in METRICS}
        | {f"worst_{name}": max(block[name] for block in worst) for name in WORST}
    ]
