"""From format 2 (version 1.1) to format 3, which lists the planned units by stage."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]
MEASURED_TABLES = (
    ("benchmark/kem-handshake", "What each KEM adds to a handshake", True),
    ("benchmark/scaling", "Verification against threads and batch size", True),
    ("benchmark/memory", "Memory", True),
    ("benchmark/energy", "Energy for each operation", True),
    ("benchmark/tls-unavailable", "TLS: what no library here offers", False),
    ("benchmark/measure-jobs", "What measuring on several cores does to a time", False),
    ("benchmark/hash-model", "Hash-based verification: predicted and measured", False),
)
"""Format 2 declares only the tables of its command and its chains."""
OLD_BASELINE = (
    "These results are from before version 1.2. Where their rules are not mainnet's, their `today` "
    "is today's signatures under those rules, which is now called `classical`."
)


def _by_stage(planned: Json, targets: list[Json]) -> dict[str, list[Json]]:
    stages: dict[str, list[Json]] = defaultdict(list, imported=[{"name": "imported"}])
    for unit in planned["benchmark"]:
        stage, target = "benchmark" if unit["task"] == "round" else unit["task"], unit["target"]
        variants = [] if target is None else [targets[target]["variant"]["name"]]
        stages[stage].append(
            {"name": unit["name"], "variants": variants, "target": target, "round": unit["round"]}
        )
    stages["answer"] = [{"name": name, "table": table} for table, name in planned["tables"].items()]
    stages["simulator"] = planned["simulator"]
    return stages


def upgrade(manifest: Json, units: Mapping[str, Any]) -> tuple[Json, Json]:
    measured = [
        {"name": name, "title": title, "is_main": is_main}
        for name, title, is_main in MEASURED_TABLES
    ]
    changes = {
        "format_version": 3,
        "tables": [*manifest["tables"], *measured],
        "units": _by_stage(manifest["units"], manifest.get("targets", [])),
    }
    names = {scenario["name"] for scenario in manifest.get("scenarios", [])}
    if names - {"mainnet", "paper"} or manifest.get("overrides") or manifest["kind"] == "sweep":
        changes["notices"] = [*manifest.get("notices", []), OLD_BASELINE]
    return manifest | changes, {}
