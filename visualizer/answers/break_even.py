"""What `break-even` found."""

from collections.abc import Iterator

import pandas as pd

from pqcinblock.loaded import Results
from pqcinblock.plugin import TODAY
from pqcinblock.text import slug
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, as_panels, bar_chart
from pqcinblock.visualizer.scenario_result import by_scenario
from pqcinblock.visualizer.wording import joined, number

CHARTED = ("stale_rate", "late_rate", "storage_gb_per_year")


def findings(results: Results) -> Iterator[str]:
    for part in by_scenario(results, "break-even"):
        for key, rows in part.rows[part.rows["variant"] != TODAY].groupby("key", sort=False):
            needy = rows[rows["factor"].astype(float) > 1].sort_values("factor").to_dict("records")
            if needs := [f"{number(row['value'], 4)} for {row['label']}" for row in needy]:
                goal = f"To regain today's capacity on {part.place}"
                yield f"{goal}, {key} must reach {joined(needs)}."
            if hopeless := list(rows["label"][rows["value"].isna()]):
                yield f"On {part.place}, no value of {key} alone is enough for {joined(hopeless)}."


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "break-even"):
        rows = part.rows
        for key, group in rows[rows["variant"] != TODAY].groupby("key", sort=False):
            shown = pd.concat([rows[rows["variant"] == TODAY].assign(factor=1.0), group])
            panels = {"factor": "Against its present value (×)"}
            for name in (name for name in CHARTED if name in shown and part.declaration.has(name)):
                shown[name] *= part.declaration.metric(name).scale
                panels[name] = part.declaration.metric(name).heading
            yield bar_chart(
                f"{SIMULATOR_GRAPHS}/break-even-{part.stem}-{slug(str(key))}",
                f"{part.title}: the {key} that regains today's capacity",
                as_panels(shown, panels),
                part.chain,
            )
