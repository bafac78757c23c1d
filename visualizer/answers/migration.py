"""What `migration` found."""

from collections.abc import Iterator
from typing import Any

from pqcinblock.core.declarations import CAPACITY
from pqcinblock.core.results import Results
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, curve_charts
from pqcinblock.visualizer.scenario_result import by_scenario
from pqcinblock.visualizer.wording import number, percent


def findings(results: Results) -> Iterator[Finding]:
    rows = results.table("migration").to_dict("records")
    for scenario in dict.fromkeys(row.get("scenario") for row in rows):
        own = [row for row in rows if row.get("scenario") == scenario]
        yield Finding(list(_sentences(own)))


def _sentences(rows: list[dict[Any, Any]]) -> Iterator[str]:
    first = rows[0]
    rules = f" under {name}" if (name := first.get("scenario", "mainnet")) != "mainnet" else ""
    for row in rows:
        yield (
            f"Moving Bitcoin's {row['utxos']:,} UTXOs{rules} takes {number(row['days'])} days "
            f"with {percent(row['share_of_block_space'])} of block space."
        )
        if 0 < (displaced := row.get("displaced_rate", 0)) < 1:
            fee = f"by extrapolation, fees rise to {number(row['clearing_fee_sat_vb'])} sat/vB"
            yield f"That shuts out {percent(displaced)} of normal transactions; {fee}."
        elif displaced:
            yield "That shuts out all normal transactions."
    if spare := first.get("spare_share"):
        days = number(first["days_in_spare_space"])
        yield f"In the {percent(spare)} that normal traffic leaves free, it takes {days} days."


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "adoption"):
        heading, rows = part.declaration.metric(CAPACITY).heading, part.rows
        yield from curve_charts(
            f"{SIMULATOR_GRAPHS}/adoption-{part.stem}",
            f"{part.title}: capacity as adoption grows",
            rows.assign(x=100 * rows["adoption"], panel=heading, value=rows[CAPACITY]),
            "Adoption (%)",
            part.chain,
        )
