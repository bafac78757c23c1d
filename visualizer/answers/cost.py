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
from pqcinblock.visualizer.tables.simulation import NO_FIT
from pqcinblock.visualizer.terms.columns import Column
from pqcinblock.visualizer.terms.keys import rules_in_words
from pqcinblock.visualizer.wording import in_brackets, joined, number, setting

AMOUNTS = {"size_bytes": "Size (B)", "weight": "Weight (WU)", "vbytes": "vB", "gas": "Gas"}
RATE_UNITS = {"sat": "sat/vB", "gwei": "gwei a gas"}
MOST_PANELS, MOST_ROWS = 6, 16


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
    fitting = [row for row in part.post_quantum_records(rows) if row["fits"]]
    fitting.sort(key=lambda row: row["vs_today"])
    ends = dict.fromkeys(
        f"{_price(row)} with {row['label']}{row['row_mark']}"
        + in_brackets(", ".join(filter(None, [f"{number(row['vs_today'])} times", _use(row)])))
        for row in fitting[:1] + fitting[-1:]
    )
    then = f", and would take {'from ' * (len(ends) > 1)}{' to '.join(ends)}" if ends else ""
    yield f"On {part.place}{_rate(part)}, “{name}” takes {_price(today)} today{then}."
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
        is_long = len(rows) > MOST_ROWS and part.rows["transaction"].nunique() > 1
        if is_long:
            yield _overview(part)
        amount = "Weight (WU)" if part.rows["weight"].notna().any() else "Gas"
        fee = f"Fee ({part.records[0]['fee_unit']})"
        yield Sheet(
            f"cost-{part.stem}",
            title,
            rows,
            rules_in_words(part.declaration, part.scenario),
            is_main=not is_long,
            brief=["Variant", "Transaction", "Use", "Size (B)", amount, fee, "× today", "Fits"],
            table="cost",
        )


def _overview(part: ScenarioRows) -> Sheet:
    """A column for each transaction. With a stored key, it is the later use."""
    rows, names = [], part.rows["transaction"].unique()
    for _, own in part.rows.groupby("variant", sort=False):
        records = own.to_dict("records")
        cells = {
            r["transaction"]: ranged_cell(r, "vs_today") if r["fits"] else NO_FIT for r in records
        }
        rows.append(record_row(records[0], cells))
    definition = "That transaction's cost over today's. With a stored key, it is a later use."
    return Sheet(
        f"cost-{part.stem}-overview",
        f"{part.title}: the cost of a transaction (× today)",
        rows,
        rules_in_words(part.declaration, part.scenario),
        own_columns=[Column(name, name, definition, "less") for name in names],
    )


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "cost"):
        names = part.rows["transaction"].unique()[:MOST_PANELS]
        rows = part.rows.assign(series=[_use(record) or "later use" for record in part.records])
        rows = rows[rows["transaction"].isin(names)]
        ends = {"vs_today": "value", "range_low": "low", "range_high": "high"}
        data = rows.rename(columns=ends).assign(panel=rows["transaction"] + " (× today)")
        title = f"{part.title}: what one transaction costs"
        yield bar_chart(f"{SIMULATOR_GRAPHS}/cost-{part.stem}", title, data, part.chain)
