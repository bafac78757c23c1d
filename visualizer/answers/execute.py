"""What `execute` found."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from pqcinblock.core.results import Results
from pqcinblock.visualizer.answers import Finding, cost
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, bar_chart
from pqcinblock.visualizer.scenario_result import ScenarioRows, by_scenario
from pqcinblock.visualizer.tables.sheet import Cell, Sheet, cell_of, record_row
from pqcinblock.visualizer.wording import percent

TRANSACTIONS, BLOCKS = "execute", "execute-blocks"


def _count(number: int) -> str:
    return f"{number} transaction{'' if number == 1 else 's'}"


def _transaction_sentences(part: ScenarioRows) -> Iterator[str]:
    rows = part.rows
    is_run = rows["accepted"].notna()
    for engine, own in rows[is_run].groupby("engine", sort=False):
        compared = own.dropna(subset=["predicted", "measured"])
        equal = (compared["predicted"] == compared["measured"]).sum()
        accepted = (
            f"On {part.place}, {engine} accepted {own['accepted'].sum()} of {_count(len(own))}"
        )
        exact = f"; the prediction is exact for {equal} of the {len(compared)} that it measured"
        yield f"{accepted}{'' if compared.empty else exact}."
    reasons = rows.loc[~is_run, "checked"].str.partition("; ").get(0, pd.Series())
    for reason, count in reasons.value_counts(sort=False).items():
        yield f"On {part.place}, {_count(count)} {'was' if count == 1 else 'were'} {reason}."


def _block_sentence(part: ScenarioRows) -> str:
    unfitted = part.rows[~part.rows["fitted"].astype(bool)]
    worst_error = unfitted["error"].abs().max()
    return (
        f"On {part.place}, the predicted time to validate is within "
        f"{percent(worst_error)} on the {len(unfitted)} blocks that were not fitted."
    )


def findings(results: Results) -> Iterator[Finding]:
    for part in by_scenario(results, TRANSACTIONS):
        yield Finding(list(_transaction_sentences(part)))
    for part in by_scenario(results, BLOCKS):
        yield Finding([_block_sentence(part)])


def _transaction_cells(record: dict[Any, Any], unit: str) -> dict[str, Cell]:
    return {
        "Transaction": cell_of(record["transaction"]),
        "Use": cell_of(record["use"]),
        f"Predicted ({unit})": cell_of(record["predicted"]),
        f"Engine ({unit})": cell_of(record["measured"]),
        "Accepted": Cell("not executed")
        if pd.isna(record["accepted"])
        else cell_of(record["accepted"]),
        "Altered refused": cell_of(record["altered_refused"]),
        "Who checked what": cell_of(record["checked"]),
    }


def _block_cells(record: dict[Any, Any]) -> dict[str, Cell]:
    return {
        "Filled with": cell_of(record["filled_with"]),
        "Transactions": cell_of(record["txs"]),
        "Size (MB)": cell_of(record["size_bytes"] / 1e6),
        "Engine (ms)": cell_of(record["engine_ms"]),
        "Scheme (ms)": cell_of(record["verify_ms"] or None),
        "Predicted (ms)": cell_of(record["predicted_ms"]),
        "Error (%)": Cell("fitted") if record["fitted"] else cell_of(round(100 * record["error"])),
    }


def sheets(results: Results) -> Iterator[Sheet]:
    for part in by_scenario(results, TRANSACTIONS):
        unit = part.declaration.cost_unit
        rows = [record_row(record, _transaction_cells(record, unit)) for record in part.records]
        sheet = Sheet(f"execute-{part.stem}", f"{part.title}: real transactions", rows)
        yield replace(sheet, table=TRANSACTIONS, brief=sheet.headings[:-1])
    for part in by_scenario(results, BLOCKS):
        rows = [record_row(record, _block_cells(record)) for record in part.records]
        caption = "The prediction is of the engine's time and the scheme's together, on one core."
        yield Sheet(
            f"blocks-{part.stem}", f"{part.title}: whole blocks", rows, caption, table=BLOCKS
        )
    for sheet in cost.sheets(results):
        yield replace(sheet, is_main=False)


def charts(results: Results) -> Iterator[Chart]:
    yield from cost.charts(results)
    for part in by_scenario(results, BLOCKS):
        rows = part.rows[~part.rows["fitted"].astype(bool)]
        rows = rows.assign(panel="Filled with " + rows["filled_with"] + " (ms)")
        measured = rows.assign(series="measured", value=rows["engine_ms"] + rows["verify_ms"])
        data = pd.concat([measured, rows.assign(series="predicted", value=rows["predicted_ms"])])
        title = f"{part.title}: time to validate a block on one core"
        yield bar_chart(f"{SIMULATOR_GRAPHS}/blocks-{part.stem}", title, data, part.chain)
