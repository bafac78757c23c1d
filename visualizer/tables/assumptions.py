"""The scenario values that are assumed or calibrated, with their plausible ranges."""

from pqcinblock.core.results import Results
from pqcinblock.visualizer.tables.sheet import Cell, Row, Sheet, setting_cell


def assumptions_sheet(results: Results) -> Sheet:
    rows = [
        Row(
            {
                "Scenario": Cell(f"{scenario.chain}, {scenario.name}"),
                "Key": Cell(key),
                "Value": setting_cell(scenario.values.get(key)),
                "From": setting_cell(entry["low"]),
                "To": setting_cell(entry["high"]),
                "Reason": Cell(entry["reason"]),
            },
            scenario.chain,
        )
        for scenario in results.manifest.scenarios
        for key, entry in {e["key"]: e for e in scenario.values.get("plausible", ())}.items()
    ]
    caption = "`pqcinblock sensitivity` shows how far each moves a result."
    return Sheet("assumptions", "Assumed values and their plausible ranges", rows, caption, False)
