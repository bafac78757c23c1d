"""What `migration` found."""

from collections.abc import Iterator

from pqcinblock.declarations import CAPACITY
from pqcinblock.loaded import Results
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, curve_charts
from pqcinblock.visualizer.scenario_result import by_scenario


def findings(results: Results) -> Iterator[str]:
    for row in results.table("migration").to_dict("records"):
        yield (
            f"Moving Bitcoin's {row['utxos']:,} UTXOs takes {row['days']:,.1f} days "
            f"with {100 * row['share_of_block_space']:g} % of block space."
        )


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
