"""Which charts a simulation gets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import shaping, views
from pqcinblock.visualizer.chart import Chart
from pqcinblock.visualizer.shaping import bar_chart
from pqcinblock.visualizer.wording import METRICS, slug

FOLDER = "simulator/graphs"
HEADLINE = f"{FOLDER}/capacity"
HEADLINE_BARS = 12
# File name -> its subject, and a panel for each metric that the scenario has.
CHARTS = {
    "verification": ("every signature of a block, on one core", ("verify_ms",)),
    "throughput": ("throughput", ("tx_per_s",)),
    "block-size": ("block size and growth", ("block_bytes", "storage_gb_per_year")),
    "validation": ("what a node waits", ("validation_ms", "validation_cold_ms")),
    "propagation": ("time for a block to reach", ("propagation_p50_s", "propagation_p90_s")),
    "stale-rate": ("stale blocks", ("stale_rate",)),
    "late-rate": ("late votes and missed slots", ("late_rate", "missed_rate")),
}


def scaled(rows: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """The rows of these metrics, in their order and their display units."""
    parts = []
    for name in metrics:
        part = rows[rows["metric"] == name].rename(columns=shaping.MEAN_COLUMNS)
        ends = {end: part[end] * METRICS[name].scale for end in shaping.MEAN_COLUMNS.values()}
        parts.append(part.assign(panel=METRICS[name].heading, series="", **ends))
    return pd.concat(parts)


def simulator_charts(results: Results) -> Iterator[Chart]:
    outcomes = list(views.outcomes(results))
    if not outcomes:
        return
    yield from _headline(results, [outcome for outcome in outcomes if outcome.is_mainnet])
    summary = shaping.with_schemes(results.simulation, views.schemes(results))
    for chain, of_chain in summary.groupby("chain"):
        for level, words, rows in shaping.by_level(of_chain):
            for outcome in (outcome for outcome in outcomes if outcome.chain == chain):
                own = rows[rows["scenario"] == outcome.scenario["name"]]
                for name, subject, data, options in _of_scenario(outcome, own):
                    path = f"{FOLDER}/{chain}-{slug(outcome.scenario['name'])}-{name}-level-{level}"
                    yield bar_chart(
                        path,
                        f"{outcome.title}, {words}: {subject}",
                        data,
                        outcome.chain,
                        level,
                        **options,
                    )
            if rows["scenario"].nunique() > 1:
                data = scaled(rows, ["tx_per_s", "verify_ms"])
                title = f"{str(chain).capitalize()}, {words}: the scenarios side by side"
                data = data.assign(series=data["scenario"].to_numpy())
                yield bar_chart(
                    f"{FOLDER}/{chain}-scenarios-level-{level}", title, data, str(chain), level
                )


def _of_scenario(
    outcome: views.Outcome, rows: pd.DataFrame
) -> Iterator[tuple[str, str, pd.DataFrame, Mapping[str, Any]]]:
    for name, (subject, metrics) in CHARTS.items():
        if (outcome.is_mainnet or name == "verification") and not (
            data := scaled(rows, metrics)
        ).empty:
            yield name, subject, data, {}
    if not (data := scaled(rows, ["arrival_p50_s", "arrival_p90_s"])).empty:
        deadline_s = outcome.scenario["slot"]["deadline_s"]
        line = (f"Deadline ({deadline_s:g} s)", deadline_s)
        yield "arrival", "arrival from the start of the slot", data, {"line": line}
    if not (data := scaled(rows, ["gas_base", "gas_bytes", "gas_verification"])).empty:
        causes = [METRICS[metric].title for metric in data["metric"]]
        data = data.assign(series=causes, panel="Gas for a transaction (thousands)")
        yield "gas", "gas by cause", data, {"stacked": True}


def _headline(results: Results, outcomes: Sequence[views.Outcome]) -> Iterator[Chart]:
    """The best of each family, so that one look gives the answer."""
    if not outcomes:
        return
    schemes, first = views.schemes(results), outcomes[0]
    ranked = list(first.ranks(views.contenders(results, first)))
    shown = (
        ranked
        if len(ranked) <= HEADLINE_BARS
        else list(schemes.loc[ranked].drop_duplicates("family").index[:HEADLINE_BARS])
    )
    records = [
        {
            "variant": variant,
            "panel": f"{outcome.title} (%)",
            "value": 100 * outcome.against_today(variant, "capacity_tx_per_s"),
        }
        for outcome in outcomes
        for variant in (TODAY, *shown)
        if variant in outcome.mean.index
    ]
    title = "Capacity against today's" + (
        ": the best set of each leading family" if shown != ranked else ""
    )
    # Shares of one whole: a log axis would make a small one look large.
    data = shaping.with_schemes(pd.DataFrame(records), schemes)
    yield bar_chart(HEADLINE, title, data, linear=True)
