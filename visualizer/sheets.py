"""Tables for people to read. The terminal, Markdown, LaTeX and the report all show these."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from pqcinblock.datasets import catalogue
from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import views
from pqcinblock.visualizer.views import Outcome
from pqcinblock.visualizer.wording import COST_UNITS, METRICS, OPERATIONS, number, slug

MAINNET_METRICS = (
    *("tx_per_s", "confirmation_s", "block_bytes", "validation_ms", "propagation_p90_s"),
    *("stale_rate", "late_rate", "missed_rate", "storage_gb_per_year", "verify_ms"),
    *("validation_cold_ms", "sync_assumevalid_h", "sync_full_h"),
)
PAPER_METRICS = ("verify_ms", "tx_per_block", "artifact_bytes", "stale_rate", "uncle_rate")
# Table -> its title, and whether it is what the command was run for.
PLAIN_TABLES = {
    "break-even": ("Break-even", True),
    "replay": ("Blocks re-signed", True),
    "migration": ("Moving Bitcoin's UTXO set", True),
    "adoption": ("Capacity as adoption grows", False),
    "benchmark/kem-handshake": ("What each KEM adds to a handshake", True),
    "benchmark/scaling": ("Verification against threads and batch size", True),
    "benchmark/memory": ("Memory", True),
    "simulator/bitcoin-limits": (
        "Bitcoin: one input and two outputs, and the limits broken",
        False,
    ),
    "simulator/ethereum-prices": ("Ethereum: the price of a signature", False),
    "simulator/ethereum-validators": (
        "Ethereum: validators' votes (proof sizes are XMSS's)",
        False,
    ),
    "schemes": ("Schemes", False),
}
ESSENTIAL_COLUMNS = 11


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What it sorts by, if it is a number."""
    interval: str = ""


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]
    chain: str = ""
    level: str = ""
    family: str = ""


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    rows: list[Row]
    caption: str = ""
    is_main: bool = True
    """Whether the terminal shows it."""
    essential: int | None = None
    """How many of its columns fit a terminal or a page, if not all."""

    @property
    def headings(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        return [name for name in names if any(self.cell(row, name).text for row in self.rows)]

    def is_numeric(self, heading: str) -> bool:
        return any(self.cell(row, heading).value is not None for row in self.rows)

    @staticmethod
    def cell(row: Row, heading: str) -> Cell:
        return row.cells.get(heading, Cell(""))


def cell_of(value: Any, low: float = math.nan, high: float = math.nan) -> Cell:
    if value is None or pd.isna(value):
        return Cell("")
    if isinstance(value, bool | str):
        return Cell({True: "yes", False: "no"}.get(value, str(value)))  # type: ignore[arg-type]
    text = f"{value:,.0f}" if float(value).is_integer() else number(value)
    return Cell(text, float(value), f"{number(low)} to {number(high)}" if low < high else "")


def plain_sheet(name: str, title: str, table: pd.DataFrame, is_main: bool = True) -> Sheet:
    rows = [
        Row({str(key): cell_of(value) for key, value in record.items()}, record.get("chain", ""))
        for record in table.to_dict("records")
    ]
    return Sheet(slug(name), title, rows, is_main=is_main)


def _times_sheet(results: Results, name: str, title: str, *tables: str) -> Iterator[Sheet]:
    if (table := views.measured(results, *tables)).empty:
        return
    table["message_bytes"] = table.get("message_bytes", 0)
    verifying = table[(table["variant"] == catalogue.ECDSA) & (table["operation"] == "verify")]
    rows, output = [], "signature" if "signature_bytes" in table else "ciphertext"
    for _, group in table.groupby(["label", "message_bytes"], sort=False):
        records = group.to_dict("records")
        first = records[0]
        cells = {"Variant": Cell(first["label"]), "Level": cell_of(first["level"])}
        if table["message_bytes"].nunique() > 1:
            cells["Message (B)"] = cell_of(first["message_bytes"])
        by_operation = {record["operation"]: record for record in records}
        for operation, heading in OPERATIONS.items():
            cells[f"{heading} (ms)"] = Cell("")
            if record := by_operation.get(operation):
                cell = cell_of(record["mean_ms"], record["ci_low_ms"], record["ci_high_ms"])
                count = f" (n={record['n']:,})" if record["capped"] else ""
                cells[f"{heading} (ms)"] = Cell(cell.text + count, cell.value, cell.interval)
        if not verifying.empty:
            cells["Against baseline (×)"] = cell_of(
                records[-1]["mean_ms"] / verifying["mean_ms"].iloc[0]
            )
        cells["Key (B)"] = cell_of(first["public_key_bytes"])
        cells[f"{output.capitalize()} (B)"] = cell_of(first[f"{output}_bytes"])
        rows.append(Row(cells, level=first["level_group"], family=first["family"]))
    caption = f"Means of {table['n'].max():,} samples"
    caption += "; n marks where --max-time stopped sooner." if table["capped"].any() else "."
    caption += "" if verifying.empty else f" The baseline is {catalogue.ECDSA}'s verification."
    yield Sheet(name, title, rows, caption)


def _metric_cell(outcome: Outcome, variant: str, name: str) -> Cell:
    if math.isinf(outcome.value(variant, name)):
        return Cell("overload", math.inf)
    ends = (
        float(frame[name][variant]) * METRICS[name].scale
        for frame in (outcome.mean, outcome.low, outcome.high)
    )
    cell = cell_of(*ends)
    is_beyond = name.startswith("propagation") and outcome.value(variant, "extrapolated_rate") > 0.1
    return Cell(f"{cell.text}*", cell.value, cell.interval) if is_beyond else cell


def _outcome_sheet(results: Results, outcome: Outcome) -> Sheet:
    schemes = views.schemes(results)
    ranks = outcome.ranks(views.post_quantum(results, outcome))
    rows = []
    for variant in [*(v for v in outcome.mean.index if v not in ranks), *ranks]:
        scheme = {} if variant == TODAY else schemes.loc[variant].to_dict()
        status = "unmeasured" if scheme.get("origin") == "unmeasured" else scheme.get("status")
        cells = {
            "Variant": Cell(variant),
            "Status": cell_of(status),
            "Rank": cell_of(ranks.get(variant)),
        }
        if outcome.is_mainnet:
            cells["Capacity kept (%)"] = cell_of(
                100 * outcome.against_today(variant, "capacity_tx_per_s")
            )
            cost = f"{COST_UNITS[outcome.chain].capitalize()} and fee (× today)"
            cells[cost] = cell_of(outcome.against_today(variant, "cost_per_tx"))
        for name in MAINNET_METRICS if outcome.is_mainnet else PAPER_METRICS:
            if name in outcome.mean:
                cells[METRICS[name].heading] = _metric_cell(outcome, variant, name)
        cells["Level"] = cell_of(scheme.get("level"))
        rows.append(
            Row(cells, outcome.chain, scheme.get("level_group", ""), scheme.get("family", ""))
        )
    basis = "throughput" if outcome.is_mainnet else "verification time"
    caption = f"Ranked by {basis}; overlapping 95 % intervals share a rank."
    if any(cell.text.endswith("*") and cell.value for row in rows for cell in row.cells.values()):
        caption += " * Blocks larger than any whose propagation was measured."
    name = slug(f"{outcome.chain} {outcome.scenario['name']}")
    return Sheet(name, outcome.title, rows, caption, essential=ESSENTIAL_COLUMNS)


def _sweep_sheet(table: pd.DataFrame) -> Sheet:
    identity = ["chain", "scenario", "variant", *views.sweep_keys(table)]
    shown = table[table["metric"].isin(["capacity_tx_per_s", *MAINNET_METRICS[:9]])]
    rows = []
    for _, group in shown.groupby(identity, sort=False, dropna=False):
        records = group.to_dict("records")
        cells = {key: cell_of(records[0][key]) for key in identity}
        for record in records:
            metric = METRICS[record["metric"]]
            cell = cell_of(*(record[end] * metric.scale for end in ("mean", "ci_low", "ci_high")))
            cells[metric.heading] = (
                Cell("overload", math.inf) if math.isinf(record["mean"]) else cell
            )
        rows.append(Row(cells, records[0]["chain"]))
    return Sheet("sweep", "Sweep", rows, essential=len(identity) + 6)


def _filterable(sheet: Sheet, results: Results) -> Sheet:
    """Gives rows that name a variant its level and family."""
    if results.table("schemes").empty:
        return sheet
    schemes = views.schemes(results).to_dict("index")
    rows = []
    for row in sheet.rows:
        scheme = schemes.get(sheet.cell(row, "variant").text, {})
        rows.append(
            Row(row.cells, row.chain, scheme.get("level_group", ""), scheme.get("family", ""))
        )
    return replace(sheet, rows=rows)


def study_sheets(results: Results) -> list[Sheet]:
    sheets = [
        *_times_sheet(
            results, "benchmark", "Signatures", "benchmark/summary", "benchmark/baseline"
        ),
        *_times_sheet(results, "kem", "Key encapsulation", "benchmark/kem"),
        *(_outcome_sheet(results, outcome) for outcome in views.outcomes(results)),
    ]
    plain = [_sweep_sheet(results.table("sweep"))] if "sweep" in results.tables else []
    for name, (title, is_main) in PLAIN_TABLES.items():
        if name in results.tables:
            table = results.table(name).drop(columns=["assumed"], errors="ignore")
            plain.append(plain_sheet(name.rpartition("/")[2], title, table, is_main))
    return sheets + [_filterable(sheet, results) for sheet in plain]
