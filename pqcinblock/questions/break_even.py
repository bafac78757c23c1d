"""`pqcinblock break-even`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from pqcinblock.config import overrides
from pqcinblock.config.options import option
from pqcinblock.config.settings import Settings
from pqcinblock.declarations import TableDeclaration
from pqcinblock.errors import InputError
from pqcinblock.plugin import TODAY
from pqcinblock.questions.question import SIMULATED, Answer, Case, Inquiry, Question, identity
from pqcinblock.search import nearest

if TYPE_CHECKING:
    import pandas as pd

    from pqcinblock.records import SignatureProfile
    from pqcinblock.simulator.chain import CapacityChain
    from pqcinblock.simulator.scenario import Scenario

COSTS = (
    *("capacity_tx_per_s", "block_bytes", "propagation_p90_s"),
    *("stale_rate", "late_rate", "missed_rate", "storage_gb_per_year"),
    *("full_block_bytes", "extrapolated_rate"),
)
REGAINED, NOT_REGAINED = "regained", "not regained by this key alone"


@dataclass(frozen=True)
class BreakEven(Question):
    """Find what would restore today's capacity, and its cost."""

    name = "break-even"
    groups = SIMULATED
    tables = (TableDeclaration("break-even", "Break-even", is_main=True),)

    key: tuple[str, ...] = option(
        (),
        "KEY...",
        "The scenario values to search.",
        default_text="each chain's limits, and Bitcoin's witness discount",
    )

    def _keys(self, scenario: "Scenario") -> list[str]:
        named = (overrides.own_key(scenario, key.casefold()) for key in self.key)
        return list(filter(None, named) if self.key else scenario.capacity_keys)

    def narrow(self, scenarios: Sequence["Scenario"], settings: Settings) -> Sequence["Scenario"]:
        for key in self.key:
            overrides.require_key(scenarios, key.casefold(), "--key")
        for scenario in scenarios:
            for key in self._keys(scenario):
                value = scenario.values()[key]
                if type(value) not in (int, float) or value <= 0:
                    raise InputError(
                        f"--key {key}: the search needs a number above 0, not {value!r}"
                    )
        return [scenario for scenario in scenarios if self._keys(scenario)]

    def answer(self, inquiry: Inquiry) -> Answer:
        rows, cases = [], [Case(scenario, only=TODAY) for scenario in inquiry.scenarios]
        for scenario in inquiry.scenarios:
            for key in self._keys(scenario):
                for scheme in filter(None, inquiry.schemes):
                    rows.append(row := _search(inquiry.chain_of(scenario), key, scheme))
                    if (value := row["value"]) is not None:
                        changed = overrides.with_values(scenario, {key: value}, "--key")
                        cases.append(Case(changed, {"key": key, "value": value}, scheme.name))
        return Answer(cases, {"break-even": rows})

    def joined_tables(self, tables: Mapping[str, "pd.DataFrame"]) -> dict[str, "pd.DataFrame"]:
        if "break-even" not in tables or "simulator/summary" not in tables:
            return {}
        return {"break-even": _with_costs(tables["break-even"], tables["simulator/summary"])}


def _search(
    chain: "CapacityChain[Any, Any]", key: str, scheme: "SignatureProfile"
) -> dict[str, Any]:
    base, goal = chain.scenario, chain.capacity(None).tx_per_s

    @cache
    def suffices(value: float) -> bool | None:
        try:
            changed = overrides.with_values(base, {key: value}, "--key")
        except InputError:
            return None
        capacity = chain.under(changed).capacity(scheme)
        return capacity.tx_per_s >= goal and not capacity.lost_share

    start = base.values()[key]
    value = nearest(start, suffices)
    return identity(base, scheme) | {
        "key": key,
        "present_value": start,
        "value": value,
        "factor": None if value is None else value / start,
        "outcome": NOT_REGAINED if value is None else REGAINED,
        "fallback": chain.capacity(scheme).fallback,
    }


def _with_costs(found: "pd.DataFrame", summary: "pd.DataFrame") -> "pd.DataFrame":
    """Adds what the simulation at each found value gave, and rows for today."""
    import pandas as pd

    columns = ["chain", "scenario", "variant", "key"]
    today = found[["chain", "scenario"]].drop_duplicates().assign(variant=TODAY, key="", outcome="")
    rows = pd.concat([today, found], ignore_index=True)[list(found.columns)]
    simulated = summary.assign(key=summary["key"].fillna("") if "key" in summary else "")
    chosen = simulated[simulated["metric"].isin(COSTS)]
    wide = chosen.pivot(index=columns, columns="metric", values=["mean", "ci_low", "ci_high"])
    metrics = [metric for metric in COSTS if ("mean", metric) in wide]
    figures = {metric: wide["mean", metric] for metric in metrics}
    figures |= {f"{m}_{end}": wide[end, m] for m in metrics for end in ("ci_low", "ci_high")}
    costs = pd.DataFrame(figures).reset_index()
    joined = rows.merge(costs, how="left", on=columns)
    # Columns that were added since 1.0.0 come last, for programs that count them.
    joined = joined[sorted(joined, key=lambda name: name == "fallback")]
    return joined.sort_values("chain", kind="stable", ignore_index=True)
