"""What `worst-case` found."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pqcinblock.core.results import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.answers import Finding
from pqcinblock.visualizer.charts.chart import SIMULATOR_GRAPHS, Chart, bar_chart
from pqcinblock.visualizer.marks import EXTRAPOLATED
from pqcinblock.visualizer.scenario_result import ScenarioRows, by_scenario
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, cell_of, ranged_cell, record_row
from pqcinblock.visualizer.wording import amount, in_brackets, joined, number

CLEARLY_WORSE = 1.1
FILLINGS = {"checks": "the most checks", "bytes": "the most bytes"}
ONE_CORE, OWN_CHECKS, SIZE = "On one core (s)", "Its own checks alone (s)", "Size (MB)"
NETWORK = {
    "propagation_p90_s": ("90 % of nodes (s)", 1),
    "stale_rate": ("Stale (%)", 100),
    "late_rate": ("Late votes (%)", 100),
}
BRIEF = {
    "checks": ["Variant", "Checks", ONE_CORE, OWN_CHECKS, "Charge", "Parity charge"],
    "bytes": ["Variant", SIZE, *(heading for heading, _ in NETWORK.values())],
}


def _filled_with(part: ScenarioRows, filling: str) -> list[dict[Any, Any]]:
    return [record for record in part.records if record["filled_with"] == filling]


def _today(records: list[dict[Any, Any]]) -> dict[Any, Any]:
    return next(record for record in records if record["variant"] == TODAY)


def findings(results: Results) -> Iterator[Finding]:
    for part in by_scenario(results, "worst-case"):
        yield Finding(list(_sentences(part)), most_in_summary=3)


def _own(record: dict[Any, Any], column: str) -> float:
    """Of the block that holds only the variant's own checks. Format 2 has no other."""
    return float(record.get(f"own_{column}", record[column]))


def _sentences(part: ScenarioRows) -> Iterator[str]:
    blocks, largest = _filled_with(part, "checks"), _filled_with(part, "bytes")
    if not (own := part.post_quantum_records(blocks)):
        return
    harms = dict(_harms(part))
    yield from (text for text, is_new in harms.items() if is_new)
    worst = max(own, key=lambda block: (block["verify_ms"], _own(block, "verify_ms")))
    today, signer = _today(blocks), worst.get("signed_with", worst["variant"])
    if signer == worst["variant"]:
        signer = worst["label"] + worst["row_mark"]
    yield (
        f"On {part.place}, the slowest valid block is that with {signer}: "
        f"{number(worst['checks'])} checks take {number(worst['verify_ms'] / 1e3)} s on one core, "
        f"against today's {number(today['verify_ms'] / 1e3)} s."
    )
    if np.float64(worst["parity_charge"]) > 0:
        parity = ranged_cell(worst, "parity_charge", prefix="parity_")
        is_enough = worst["charge"] >= worst["parity_charge"]
        yield (
            f"To cost as much for its time as today's, a check of {worst['label']} must cost "
            f"{parity.text} {worst['charge_unit']}"
            f"{in_brackets(parity.interval and f'range: {parity.interval}')}, "
            f"{'and it costs' if is_enough else 'not'} {number(worst['charge'])}."
        )
    yield from (text for text, is_new in harms.items() if not is_new)
    if within := [block["label"] for block in own if block["verify_ms"] <= today["verify_ms"]]:
        yield f"With {joined(within)}, no block is slower than today's slowest."
    most = max(block["size_bytes"] for block in part.post_quantum_records(largest))
    today_mb = number(_today(largest)["size_bytes"] / 1e6)
    yield f"The largest valid block has {number(most / 1e6)} MB, against today's {today_mb} MB."
    yield f"A check's time is taken as: {worst['time_basis']}."


def _harms(part: ScenarioRows) -> Iterator[tuple[str, bool]]:
    """Where a block takes a metric past its limit, and whether that is clearly worse than today."""
    for metric in part.declaration.metrics:
        if metric.name not in NETWORK or metric.fails_above is None:
            continue
        failing = [r for r in part.records if np.float64(r[metric.name]) > metric.fails_above]
        if failing:
            worst = max(failing, key=lambda record: record[metric.name])
            names = joined(list(dict.fromkeys(record["label"] for record in failing)))
            todays = max(r[metric.name] for r in part.records if r["variant"] == TODAY)
            text = (
                f"On {part.place}, the worst blocks of {names} take {metric.label.lower()} past "
                f"{amount(metric, metric.fails_above)}, to as much as "
                f"{amount(metric, worst[metric.name])} ({worst['label']}, the block with "
                f"{FILLINGS[worst['filled_with']]})."
            )
            yield text, worst[metric.name] > CLEARLY_WORSE * todays


def _row(record: dict[Any, Any]) -> Row:
    def scaled(column: str, scale: float) -> Cell:
        return cell_of(scale * np.float64(record[column]))

    mark = EXTRAPOLATED if np.float64(record["extrapolated"]) == 1 else ""
    cells = {
        "Filled with": cell_of(record.get("signed_with")),
        "Checks": cell_of(record["checks"]),
        SIZE: scaled("size_bytes", 1e-6),
        ONE_CORE: ranged_cell(record, "verify_ms", 1e-3),
        "On the node (s)": scaled("validation_ms", 1e-3),
    }
    cells |= {name: scaled(column, k).marked(mark) for column, (name, k) in NETWORK.items()}
    if record["filled_with"] == "checks":
        cells[OWN_CHECKS] = cell_of(_own(record, "verify_ms") / 1e3)
        cells["Charge"] = cell_of(record["charge"])
        cells["Parity charge"] = ranged_cell(record, "parity_charge", prefix="parity_")
        cells["Time of a check"] = cell_of(record["time_basis"])
    return record_row(record, cells)


def sheets(results: Results) -> Iterator[Sheet]:
    for part in by_scenario(results, "worst-case"):
        for filling, words in FILLINGS.items():
            records = _filled_with(part, filling)
            unit, caption = _today(records)["charge_unit"], ""
            if filling == "checks" and isinstance(unit, str) and unit:
                caption = (
                    f"Charges are in {unit} a check. At parity, a check pays as much for its time "
                    "as today's."
                )
            caption = f"{caption} {part.declaration.worst_case_scope}".strip()
            title = f"{part.title}: the valid block with {words}"
            name, rows = f"worst-case-{part.stem}-{filling}", list(map(_row, records))
            is_main = filling == "checks"
            yield Sheet(name, title, rows, caption, is_main, BRIEF[filling], table="worst-case")


def charts(results: Results) -> Iterator[Chart]:
    for part in by_scenario(results, "worst-case"):
        rows = part.rows.reindex(columns=part.rows.columns.union(["range_low", "range_high"]))
        is_checks = rows["filled_with"] == "checks"
        data = rows.assign(
            panel=np.where(is_checks, f"Most checks: {ONE_CORE.lower()}", "Most bytes: size (MB)"),
            value=(rows["verify_ms"] / 1e3).where(is_checks, rows["size_bytes"] / 1e6),
            low=rows["range_low"].where(is_checks) / 1e3,
            high=rows["range_high"].where(is_checks) / 1e3,
        )
        name, title = f"worst-case-{part.stem}", f"{part.title}: the worst valid blocks"
        yield bar_chart(f"{SIMULATOR_GRAPHS}/{name}", title, data, part.chain)
