"""What `cost` found."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, bar_chart
from pqcinblock.visualizer.scenario_result import ScenarioRows, by_scenario
from pqcinblock.visualizer.tables.sheet import Cell, Sheet, cell_of, ranged_cell, record_row
from pqcinblock.visualizer.wording import in_brackets, joined, number, setting

AMOUNTS = {"size_bytes": "Size (B)", "weight": "Weight (WU)", "vbytes": "vB", "gas": "Gas"}
RATE_UNITS = {"sat": "sat/vB", "gwei": "gwei a gas"}
MOST_PANELS = 6


def _use(record: dict[Any, Any]) -> str:
    return f"{record['use']} use" if record["use"] in ("first", "later") else ""


def _price(record: dict[Any, Any]) -> str:
    if pd.isna(record["fee"]):
        return f"{number(record['size_bytes'])} B"
    return f"{number(record['fee'])} {record['fee_unit']}"


def _rate(part: ScenarioRows) -> str:
    first = part.records[0]
    unit = RATE_UNITS.get(first["fee_unit"])
    return f" at {setting(first['fee_rate'])} {unit}" if unit else ""


def findings(results: Results) -> Iterator[Finding]:
    for part in by_scenario(results, "cost"):
        yield Finding(list(_sentences(part)))


def _sentences(part: ScenarioRows) -> Iterator[str]:
    """The price of the first transaction, and the limits that any breaks."""
    name = part.rows["transaction"].iloc[0]
    rows = [row for row in part.records if row["transaction"] == name]
    today = next(row for row in rows if row["variant"] == TODAY)
    yield f"On {part.place}{_rate(part)}, “{name}” takes {_price(today)} today."
    fitting = [row for row in part.post_quantum_records(rows) if row["fits"]]
    fitting.sort(key=lambda row: row["vs_today"])
    ends = dict.fromkeys(
        f"{_price(row)} with {row['label']}{row['row_mark']}"
        + in_brackets(", ".join(filter(None, [f"{number(row['vs_today'])} times", _use(row)])))
        for row in fitting[:1] + fitting[-1:]
    )
    if ends:
        yield f"It would take {' to '.join(ends)}."
    if unfit := dict.fromkeys(row["label"] for row in rows if not row["fits"]):
        yield f"With {joined(list(unfit))}, it breaks a limit."
    unrelayed: dict[tuple[str, str], list[str]] = {}
    for row in part.records:
        if row["fits"] and (limits := _limits_broken(row)):
            unrelayed.setdefault((row["transaction"], limits), []).append(row["label"])
    for (name, limits), labels in unrelayed.items():
        names = joined(list(dict.fromkeys(labels)))
        yield f"With {names}, “{name}” is above the {limits}, so today's nodes would not relay it."


def _limits_broken(record: dict[Any, Any]) -> str:
    return str(record.get("limits_broken", "none")).removeprefix("none")


def sheets(results: Results) -> Iterator[Sheet]:
    for part in by_scenario(results, "cost"):
        has_unfit = not part.rows["fits"].all()
        rows = [
            record_row(
                record,
                {"Transaction": cell_of(record["transaction"]), "Use": cell_of(record["use"])}
                | {heading: cell_of(record[column]) for column, heading in AMOUNTS.items()}
                | {
                    f"Fee ({record['fee_unit']})": cell_of(record["fee"]),
                    "× today": ranged_cell(record, "vs_today"),
                    "Signing (ms)": cell_of(record.get("sign_ms")),
                    "Weight before (WU)": cell_of(record.get("weight_before")),
                    "Fits": cell_of(record["fits"] if has_unfit else None),
                    "Limits broken": Cell(_limits_broken(record)),
                },
            )
            for record in part.records
        ]
        title = f"{part.title}: one transaction{_rate(part)}"
        yield Sheet(f"cost-{part.stem}", title, rows, table="cost")


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "cost"):
        names = part.rows["transaction"].unique()[:MOST_PANELS]
        rows = part.rows.assign(series=[_use(record) or "later use" for record in part.records])
        rows = rows[rows["transaction"].isin(names)]
        ends = {"vs_today": "value", "range_low": "low", "range_high": "high"}
        data = rows.rename(columns=ends).assign(panel=rows["transaction"] + " (× today)")
        title = f"{part.title}: what one transaction costs"
        yield bar_chart(f"{SIMULATOR_GRAPHS}/cost-{part.stem}", title, data, part.chain)
