"""The benchmark's tables."""

from collections.abc import Iterator

from pqcinblock.datasets import catalogue
from pqcinblock.declarations import TableDeclaration
from pqcinblock.loaded import Results
from pqcinblock.visualizer.schemes import measured
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of
from pqcinblock.visualizer.wording import OPERATIONS

RATIO_COLUMNS = ("ratio", "ratio_low", "ratio_high")
PLAIN_TABLES = (
    TableDeclaration("benchmark/kem-handshake", "What each KEM adds to a handshake", True),
    TableDeclaration("benchmark/scaling", "Verification against threads and batch size", True),
    TableDeclaration("benchmark/memory", "Memory", True),
    TableDeclaration("benchmark/hash-model", "Hash-based verification: predicted and measured"),
)


def time_sheets(results: Results) -> Iterator[Sheet]:
    yield from _times_sheet(
        results, "benchmark", "Signatures", "benchmark/summary", "benchmark/baseline"
    )
    yield from _times_sheet(results, "kem", "Key encapsulation", "benchmark/kem")


def _times_sheet(results: Results, name: str, title: str, *tables: str) -> Iterator[Sheet]:
    if (table := measured(results, *tables)).empty:
        return
    table["message_bytes"] = table.get("message_bytes", 0)
    has_ratios = "ratio" in table and table["ratio"].notna().any()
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
        if has_ratios:
            cells["Against baseline (×)"] = cell_of(*(records[-1][c] for c in RATIO_COLUMNS))
        cells["Key (B)"] = cell_of(first["public_key_bytes"])
        cells[f"{output.capitalize()} (B)"] = cell_of(first[f"{output}_bytes"])
        rows.append(
            Row(cells, level=first["level_group"], family=first["family"], variant=first["variant"])
        )
    caption = f"Means of {table['n'].max():,} samples"
    caption += "; n marks where --max-time stopped sooner." if table["capped"].any() else "."
    if has_ratios:
        caption += f" The ratio is of steady verification times, to {catalogue.ECDSA}'s."
    yield Sheet(name, title, rows, caption)
