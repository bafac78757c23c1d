"""The paper's Tables V and VI and Figures 3 and 4, from the numbers of `study.paper`."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pqcinblock.visualizer.chart import Chart
from pqcinblock.visualizer.shaping import bar_chart
from pqcinblock.visualizer.sheets import Cell, Row, Sheet, cell_of
from pqcinblock.visualizer.wording import OPERATIONS

FIGURE_FAMILIES = ("ecdsa", "mldsa", "mayo")


def _spread(mean: float, deviation: float) -> Cell:
    if math.isnan(mean):
        return Cell("")
    return Cell(f"{mean:.4f}" + ("" if math.isnan(deviation) else f" ± {deviation:.4f}"), mean)


def _row(record: dict[Any, Any], figures: dict[str, Cell]) -> Row:
    cells = {
        name.capitalize(): cell_of(record.get(name))
        for name in ("chain", "machine", "variant", "level")
    }
    level = "1" if record["level"] == 2 else str(record["level"])
    return Row(cells | figures, record.get("chain", ""), level, record["family"])


def paper_sheets(table_v: pd.DataFrame, table_vi: pd.DataFrame, credit: str) -> list[Sheet]:
    times = []
    for _, group in table_v.groupby(["machine", "variant"], sort=False):
        records = group.to_dict("records")
        figures = {
            f"{OPERATIONS[r['operation']]} (ms)": _spread(r["mean_ms"], r["std_ms"])
            for r in records
        }
        times.append(_row(records[0], figures))
    blocks = [
        _row(
            record,
            {
                "Simulated (ms)": _spread(record["mean_ms"], record["std_ms"]),
                "Published (ms)": _spread(record["published_mean_ms"], record["published_std_ms"]),
                "Difference (%)": cell_of(round(100 * record["difference"], 2)),
            },
        )
        for record in table_vi.to_dict("records")
    ]
    return [
        Sheet(
            "table-v",
            "Table V: time for each operation",
            times,
            f"Mean ± deviation. Published figures: {credit}.",
        ),
        Sheet(
            "table-vi",
            "Table VI: verification time of a block",
            blocks,
            "Mean ± deviation over the runs, genesis block included.",
        ),
    ]


def _selected(table: pd.DataFrame) -> pd.DataFrame:
    rows = table[table["family"].isin(FIGURE_FAMILIES)].sort_values("level", kind="stable")
    return rows.assign(
        label="L" + rows["level"].astype(int).astype(str) + " " + rows["variant"],
        series=rows["machine"],
        value=rows["mean_ms"],
        low=(rows["mean_ms"] - rows["std_ms"]).clip(lower=0),
        high=rows["mean_ms"] + rows["std_ms"],
    )


def paper_charts(table_v: pd.DataFrame, table_vi: pd.DataFrame) -> Iterator[Chart]:
    times, blocks = _selected(table_v), _selected(table_vi)
    times = times.assign(panel=times["operation"].map(OPERATIONS) + " (ms)")
    yield bar_chart(
        "figure-3", "Time for each operation, by level and machine (mean and deviation)", times
    )
    blocks = blocks.assign(panel=blocks["chain"].str.capitalize() + " (ms)").sort_values(
        ["level", "chain"], kind="stable"
    )
    yield bar_chart(
        "figure-4",
        "Verification time of a block, by level and machine (mean and deviation)",
        blocks,
    )
