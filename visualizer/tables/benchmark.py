"""The benchmark's tables."""

from collections.abc import Iterator
from dataclasses import replace

from pqcinblock.core.results import Results
from pqcinblock.visualizer.schemes import measured
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of
from pqcinblock.visualizer.wording import OPERATIONS

STEADY_COLUMNS = ("steady_ms", "steady_low_ms", "steady_high_ms")
RATIO_COLUMNS = ("ratio", "ratio_low", "ratio_high")
STEADY, RATIO = "Steady (ms)", "Against baseline (×)"


def time_sheets(results: Results) -> Iterator[Sheet]:
    signatures = ("benchmark/summary", "benchmark/baseline")
    for sheet in _times_sheet(results, "benchmark", "Signatures", *signatures):
        yield replace(sheet, is_main=not results.manifest.scenarios)
    yield from _times_sheet(results, "kem", "Key encapsulation", "benchmark/kem")
    if "benchmark/tls" in results.tables:
        yield _tls_sheet(results)


def _tls_sheet(results: Results) -> Sheet:
    handshakes = results.table("benchmark/tls").to_dict("records")
    latencies, rows = results.table("benchmark/tls-latency").groupby(["group", "signature"]), []
    for own in handshakes:
        cells = {
            "Group": Cell(own["group"]),
            "Certificate": Cell(own["signature"]),
            "Time (ms)": cell_of(own["handshake_ms"], own["ci_low_ms"], own["ci_high_ms"]),
            "Client (B)": cell_of(own["client_bytes"]),
            "Server (B)": cell_of(own["server_bytes"]),
            "Packets": cell_of(own["packets"]),
        }
        for derived in latencies.get_group((own["group"], own["signature"])).to_dict("records"):
            cells[f"At {derived['rtt_ms']:g} ms"] = cell_of(derived["total_ms"])
        rows.append(Row(cells))
    caption = (
        f"Both ends' work in {handshakes[0]['library']}; packets of {handshakes[0]['mtu_bytes']:,} "
        "B. The times at a round trip are derived, in ms, with TCP's handshake and slow start."
    )
    return Sheet("tls", "TLS 1.3 handshakes", rows, caption, table="benchmark/tls")


def _times_sheet(results: Results, name: str, title: str, *tables: str) -> Iterator[Sheet]:
    if (table := measured(results, *tables)).empty:
        return
    table["message_bytes"] = table.get("message_bytes", 0)
    has_steady = (table["steady_ms"] != table["mean_ms"]).any()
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
                cells[f"{heading} (ms)"] = replace(cell, text=cell.text + count)
        if has_steady:
            cells[STEADY] = cell_of(*(records[-1][column] for column in STEADY_COLUMNS))
        if has_ratios:
            cells[RATIO] = cell_of(*(records[-1][c] for c in RATIO_COLUMNS))
        cells["Key (B)"] = cell_of(first["public_key_bytes"])
        cells[f"{output.capitalize()} (B)"] = cell_of(first[f"{output}_bytes"])
        rows.append(
            Row(cells, level=first["level_group"], family=first["family"], variant=first["variant"])
        )
    up_to = "up to " if table.groupby("label")["n"].max().nunique() > 1 else ""
    caption = f"Means of {up_to}{table['n'].max():,} samples"
    caption += "; n marks where --max-time stopped sooner." if table["capped"].any() else "."
    brief = [heading for heading in rows[0].cells if heading not in ("Level", STEADY, RATIO)]
    yield Sheet(name, title, rows, caption, brief=brief, table=tables[0])
