"""All the charts of one study, of several machines, and of a comparison."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from pqcinblock.records import Results
from pqcinblock.visualizer import shaping, views
from pqcinblock.visualizer.benchmark_charts import benchmark_charts, timed
from pqcinblock.visualizer.chart import Chart
from pqcinblock.visualizer.shaping import bar_chart
from pqcinblock.visualizer.simulator_charts import scaled, simulator_charts
from pqcinblock.visualizer.what_if_charts import what_if_charts
from pqcinblock.visualizer.wording import OPERATIONS, slug


def _distinctly_named(charts: Iterable[Chart]) -> list[Chart]:
    """Two users' names can have one slug."""
    seen: Counter[str] = Counter()
    named = []
    for chart in charts:
        seen[chart.name] += 1
        named.append(
            chart
            if seen[chart.name] == 1
            else replace(chart, name=f"{chart.name}--{seen[chart.name]}")
        )
    return named


def study_charts(results: Results) -> list[Chart]:
    """The one that best answers the study's question comes first."""
    return _distinctly_named(
        [*what_if_charts(results), *simulator_charts(results), *benchmark_charts(results)]
    )


def machine_charts(studies: Sequence[Results]) -> list[Chart]:
    """The machines side by side, then each one's own charts in a folder of its own."""
    own = [
        replace(
            chart, name=f"{slug(study.name)}/{chart.name}", title=f"{study.name}: {chart.title}"
        )
        for study in studies
        for chart in study_charts(study)
    ]
    return _distinctly_named([*_side_by_side(studies), *own])


def _side_by_side(studies: Sequence[Results]) -> Iterator[Chart]:
    measured = [study for study in studies if not study.benchmark.empty]
    times = [
        views.at_first_message_size(timed(s, "benchmark/summary")).assign(series=s.name)
        for s in measured
    ]
    for level, words, rows in shaping.by_level(pd.concat(times)) if times else ():
        title = f"Time for each operation by machine, {words}"
        yield bar_chart(f"benchmark/graphs/machines-level-{level}", title, rows, level=level)
    blocks = [
        scaled(shaping.with_schemes(study.simulation, views.schemes(study)), ["verify_ms"]).assign(
            series=study.name
        )
        for study in studies
        if any(views.outcomes(study))
    ]
    for chain, table in pd.concat(blocks).groupby("chain") if blocks else ():
        for level, words, rows in shaping.by_level(table.reset_index(drop=True)):
            title = f"{str(chain).capitalize()}, {words}: block verification by machine"
            data = rows.assign(panel=rows["scenario"] + " (ms)")
            yield bar_chart(
                f"simulator/graphs/{chain}-machines-level-{level}", title, data, str(chain), level
            )


def comparison_charts(table: pd.DataFrame) -> list[Chart]:
    charts = []
    for reference, rows in table.drop_duplicates(
        ["variant", "operation", "reference", "other"]
    ).groupby("reference", sort=False):
        data = rows.rename(
            columns={
                "variant": "label",
                "other": "series",
                "ratio": "value",
                "ci_low": "low",
                "ci_high": "high",
            }
        )
        data = data.assign(panel=rows["operation"].map(OPERATIONS) + " (×)")
        title = f"Time against {reference} (median and 95 % interval)"
        charts.append(
            bar_chart(f"graphs/against-{slug(str(reference))}", title, data, line=("Equal", 1.0))
        )
    return _distinctly_named(charts)
