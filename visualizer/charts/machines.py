"""The charts that set several studies side by side."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqcinblock.loaded import Results
from pqcinblock.text import slug
from pqcinblock.visualizer.charts.benchmark import timed
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, bar_chart, metric_panels
from pqcinblock.visualizer.scenario_result import scenario_results
from pqcinblock.visualizer.schemes import at_first_message_size, by_level


def machine_charts(studies: Sequence[Results]) -> Iterator[Chart]:
    yield from _operations(studies)
    yield from _blocks([study for study in studies if study.typed_manifest.kind == "study"])


def _operations(studies: Sequence[Results]) -> Iterator[Chart]:
    times = [
        at_first_message_size(timed(study, "benchmark/summary")).assign(series=study.name)
        for study in studies
        if not study.benchmark.empty
    ]
    for level, words, rows in by_level(pd.concat(times)) if times else ():
        title = f"Time for each operation by machine, {words}"
        yield bar_chart(f"benchmark/graphs/machines-level-{level}", title, rows, level=level)


def _blocks(studies: Sequence[Results]) -> Iterator[Chart]:
    scenarios = [scenario for study in studies for scenario in scenario_results(study)]
    titles = {scenario.chain: scenario.declaration.title for scenario in scenarios}
    for chain, chain_title in titles.items():
        parts = [
            metric_panels(s.rows, s.declaration, ["verify_ms"]).assign(series=s.results.name)
            for s in scenarios
            if s.chain == chain
        ]
        for level, words, rows in by_level(pd.concat(parts, ignore_index=True)):
            yield bar_chart(
                f"{SIMULATOR_GRAPHS}/{slug(chain)}-machines-level-{level}",
                f"{chain_title}, {words}: block verification by machine",
                rows.assign(panel=rows["scenario"] + " (ms)"),
                chain,
                level,
            )
