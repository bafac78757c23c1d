"""`pqcinblock break-even`."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, kept_shares, range_columns
from pqcinblock.config import overrides
from pqcinblock.config.options import Several, option
from pqcinblock.config.rules import Requirement, parse_rule
from pqcinblock.core.declarations import (
    AGAINST_TODAY,
    ALWAYS_BROKEN,
    AT_EDGE,
    NEVER_BROKEN,
    TableDeclaration,
)
from pqcinblock.core.errors import InputError
from pqcinblock.core.names import BASELINES
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.core.search import furthest, nearest
from pqcinblock.pipeline.question import Answer, AnyChain, Case, Inquiry
from pqcinblock.simulator.registry import declaration_of

COSTS = (
    *("capacity_tx_per_s", "block_bytes", "propagation_p90_s"),
    *("stale_rate", "late_rate", "missed_rate", "storage_gb_per_year"),
    *("full_block_bytes", "extrapolated_rate"),
)
REGAINED, NOT_REGAINED = "regained", "not regained by this key alone"


class BreakEven(QuestionCommand):
    """Find what would restore today's capacity and its cost, or how far given rules allow."""

    name = "break-even"
    tables = (TableDeclaration("break-even", "Break-even", is_main=True),)

    key: Several[str] = option(
        (),
        "KEY...",
        "The scenario values to search.",
        usual="each chain's limits, and Bitcoin's witness discount",
    )
    target: float = option(1.0, "SHARE", "Of today's capacity.", gt=0, le=1000)
    within: Several[str] = option(
        (), "RULE...", "Instead, find the furthest value that keeps rules like 'stale_rate<0.5%'."
    )

    def _keys(self, scenario: Scenario) -> list[str]:
        named = (overrides.own_key(scenario, key.casefold()) for key in self.key)
        return list(filter(None, named) if self.key else scenario.capacity_keys)

    def _rules(self, scenario: Scenario) -> list[Requirement]:
        """Those that are about this scenario's metrics."""
        rules = (parse_rule(text, "--within") for text in self.within)
        has = declaration_of(scenario).has
        return [
            rule
            for rule in rules
            if rule.chain in ("", scenario.chain)
            and (has(rule.metric) or has(rule.metric.removesuffix(AGAINST_TODAY)))
        ]

    def narrow(self, scenarios: Sequence[Scenario]) -> Sequence[Scenario]:
        if self.within and self.target != 1:
            raise InputError("--within finds the capacity that the rules allow; drop --target")
        for key in self.key:
            overrides.require_key(scenarios, key.casefold(), "--key")
        for scenario in scenarios:
            for key in (key for key in self._keys(scenario) if not key.startswith("scheme.")):
                value = scenario.values()[key]
                if type(value) not in (int, float) or value <= 0:
                    raise InputError(
                        f"--key {key}: the search needs a number above 0, not {value!r}"
                    )
        searched = [scenario for scenario in scenarios if self._keys(scenario)]
        used = {rule.text for scenario in searched for rule in self._rules(scenario)}
        if text := next((text for text in self.within if text not in used), None):
            raise InputError(f"--within {text!r}: no searched scenario has that metric")
        return [scenario for scenario in searched if self._rules(scenario) or not self.within]

    def answer(self, inquiry: Inquiry) -> Answer:
        searches = [
            _Search(chain, key, scheme, self.target, self._rules(chain.scenario))
            for chain in map(inquiry.chain_of, inquiry.scenarios)
            for key in self._keys(chain.scenario)
            for scheme in filter(chain.covers, inquiry.schemes)
        ]
        rows = inquiry.map(_Search.row, searches)
        cases = [Case(scenario, only=BASELINES) for scenario in inquiry.scenarios]
        for search, row in zip(searches, rows, strict=True):
            if (value := row["value"]) is not None and (chain := search.at(value)):
                point = {"key": search.key, "value": value}
                cases.append(Case(chain.scenario, point, [search.scheme.name]))
        return Answer(cases, {"break-even": rows})

    def joined_tables(self, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        if "break-even" not in tables or "simulator/summary" not in tables:
            return {}
        return {"break-even": _with_costs(tables["break-even"], tables["simulator/summary"])}


@dataclass(frozen=True)
class _Search:
    chain: AnyChain
    key: str
    scheme: SignatureProfile
    target: float
    rules: Sequence[Requirement]

    def at(self, value: float) -> AnyChain | None:
        """None for a value that the key does not allow, or at which the scheme is not covered."""
        if not value and self.key.startswith("scheme."):  # It would mean the scheme's own figure.
            return None
        try:
            scenario = overrides.with_values(self.chain.scenario, {self.key: value}, "")
        except InputError:
            return None
        chain = self.chain.under(scenario)
        return chain if chain.covers(self.scheme) else None

    def _share(self, value: float) -> float | None:
        """Of today's capacity."""
        chain = self.at(value)
        return None if chain is None else kept_shares(chain, self.scheme)["share_of_today"]

    def row(self) -> dict[str, Any]:
        start = self.chain.present_value(self.key, self.scheme)
        value, more = self._within_rules(start) if self.rules else self._for_target(start)
        found = {"key": self.key, "present_value": start, "value": value}
        found["factor"] = None if value is None else value / (start or math.nan)
        fallback = {"fallback": self.chain.fallback(self.scheme)}
        return identity(self.chain, self.scheme.name) | found | more | fallback

    def _for_target(self, start: float) -> tuple[float | None, dict[str, Any]]:
        @cache
        def suffices(value: float) -> bool | None:
            return None if (share := self._share(value)) is None else share >= self.target

        value = nearest(start, suffices) if start else None
        row = {"outcome": NOT_REGAINED if value is None else REGAINED, "target": self.target}
        if not value or value == start:
            return value, row
        return value, row | range_columns(self._range_of(value, start))

    def _range_of(self, value: float, start: float) -> tuple[float, float]:
        """The capacity's range there, turned into the key's by the slope between them."""
        near = type(value)(value * (0.95 if value > start else 1.05))
        chain, there, here = self.at(value), self._share(near), self._share(value)
        if not (chain and there and here) or there == here:
            return math.nan, math.nan
        low, high = chain.ranges(self.scheme, kept_shares)["share_of_today"]
        slope = abs(math.log(there / here) / math.log(near / value))
        spread = math.exp(min(100, math.log(high / low) / 2 / slope)) if low > 0 else math.nan
        return value / spread, value * spread

    def _means(self, chain: AnyChain, scheme: Scheme) -> dict[str, float]:
        figures = chain.arithmetic(scheme)
        if all(rule.metric in figures for rule in self.rules):
            return figures
        (samples,) = chain.simulate([scheme], range(chain.scenario.replications)).values()
        return {name: statistics.fmean(values) for name, values in samples.items()}

    def _within_rules(self, start: float) -> tuple[float | None, dict[str, Any]]:
        """The search goes the way that gains capacity."""
        has_ratio = any(rule.metric.endswith(AGAINST_TODAY) for rule in self.rules)

        @cache
        def holds(value: float) -> bool | None:
            if (chain := self.at(value)) is None:
                return None
            own = self._means(chain, self.scheme)
            today = self._means(chain.today, None) if has_ratio else {}
            ratios = {n + AGAINST_TODAY: own[n] / today[n] for n in own if today.get(n)}
            return all(rule.holds((ratios | own).get(rule.metric, math.nan)) for rule in self.rules)

        gains_by_falling = (self._share(type(start)(start / 2)) or 0) > (self._share(start) or 0)
        factor = 0.5 if gains_by_falling else 2
        value, can_break = furthest(start, factor, holds, lambda value: self.at(value) is not None)
        if value is None:
            return None, {"outcome": ALWAYS_BROKEN, "target": None}
        outcome = AT_EDGE if can_break else NEVER_BROKEN
        return value, {"outcome": outcome, "target": None, "share_of_today": self._share(value)}


def _with_costs(found: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """Adds what the simulation at each found value gave, and rows for the baselines."""
    columns = ["chain", "scenario", "variant", "key"]
    baselines = summary[summary["variant"].isin(BASELINES)][columns[:-1]].drop_duplicates()
    rows = pd.concat([baselines.assign(key="", outcome=""), found])[list(found.columns)]
    simulated = summary.assign(key=summary["key"].fillna("") if "key" in summary else "")
    chosen = simulated[simulated["metric"].isin(COSTS)]
    wide = chosen.pivot(index=columns, columns="metric", values=["mean", "ci_low", "ci_high"])
    metrics = [metric for metric in COSTS if ("mean", metric) in wide]
    figures = {metric: wide["mean", metric] for metric in metrics}
    figures |= {f"{m}_{end}": wide[end, m] for m in metrics for end in ("ci_low", "ci_high")}
    costs = pd.DataFrame(figures).reset_index()
    joined = rows.merge(costs, how="left", on=columns)
    return joined.sort_values("chain", kind="stable", ignore_index=True)
