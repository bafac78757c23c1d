"""The scenario values that are assumed or calibrated, with their plausible ranges."""

from pqcinblock.core.results import Results
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, setting_cell
from pqcinblock.visualizer.terms.keys import heading_of


def assumptions_sheet(results: Results) -> Sheet:
    rows, keys = [], []
    for scenario in results.manifest.scenarios:
        # A later range for a key replaces an earlier one.
        ranges = {entry["key"]: entry for entry in scenario.values.get("plausible", ())}
        for key, entry in ranges.items():
            cells = {
                "Assumption": Cell(heading_of(key)),
                "Scenario": Cell(f"{scenario.chain}, {scenario.name}"),
                "Value": setting_cell(scenario.values.get(key)),
                "From": setting_cell(entry["low"]),
                "To": setting_cell(entry["high"]),
                "Reason": Cell(entry["reason"]),
                "Key": Cell(key),
            }
            rows.append(Row(cells, scenario.chain))
            keys.append(key)
    title = "Assumed values and their plausible ranges"
    caption = "The command sensitivity shows how far each one moves a result."
    return Sheet("assumptions", title, rows, caption, is_main=False, table="assumptions", keys=keys)
