"""The scenario values that are assumed or calibrated, with their plausible ranges."""

from pqcinblock.core.results import Results
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, setting_cell


def assumptions_sheet(results: Results) -> Sheet:
    rows, keys = [], []
    for scenario in results.manifest.scenarios:
        # A later range for a key replaces an earlier one.
        ranges = {entry["key"]: entry for entry in scenario.values.get("plausible", ())}
        for key, entry in ranges.items():
            cells = {
                "Scenario": Cell(f"{scenario.chain}, {scenario.name}"),
                "Key": Cell(key),
                "Value": setting_cell(scenario.values.get(key)),
                "From": setting_cell(entry["low"]),
                "To": setting_cell(entry["high"]),
                "Reason": Cell(entry["reason"]),
            }
            rows.append(Row(cells, scenario.chain))
            keys.append(key)
    title = "Assumed values and their plausible ranges"
    caption = "`pqcinblock sensitivity` shows how far each moves a result."
    return Sheet("assumptions", title, rows, caption, is_main=False, keys=keys)
