"""From format 1 (version 1.0) to format 2.

Format 1 lists no units, and declares no metrics. So what version 1.0 would have planned is worked
out from the settings, and the simulator's numbered units are matched to that by what they hold.
"""

import itertools
import json
import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Place = tuple[str, str, str, str]
"""Chain, scenario, point as JSON, and variant."""

CHAINS = Path(__file__).with_name("format_1_chains.json")
TABLES: dict[str, list[Json]] = {
    "study": [],
    "sweep": [],
    "break-even": [{"name": "break-even", "title": "Break-even", "is_main": True}],
    "replay": [{"name": "replay", "title": "Blocks re-signed", "is_main": True}],
    "migration": [
        {"name": "migration", "title": "Moving Bitcoin's UTXO set", "is_main": True},
        {"name": "adoption", "title": "Capacity as adoption grows"},
    ],
}
"""For each command that has units."""
BREAK_EVEN = "tables/break-even"
SEARCH_COLUMNS = (
    *("chain", "scenario", "variant", "key"),
    *("present_value", "value", "factor", "outcome"),
)
SCALING_ROUNDS = 5


def _measurements(manifest: Json) -> Iterator[Json]:
    settings = manifest["settings"]
    rounds = min(settings["rounds"], settings["runs"])
    for index, target in enumerate(manifest["targets"]):
        counts = {"round": rounds}
        if target["message_bytes"] == settings["message_size"][0]:
            is_scaled = settings["threads"] or settings["batch_size"]
            if is_scaled and target["variant"]["kind"] == "signature":
                counts["scaling"] = min(rounds, SCALING_ROUNDS)
            if settings["memory"]:
                counts["memory"] = 1
        for task, count in counts.items():
            for number in range(count):
                name = f"benchmark/{index:05}-{task}-{number:04}"
                yield {"name": name, "target": index, "task": task, "round": number}


def _schemes(manifest: Json, units: Json) -> dict[str, bool]:
    """Each simulated scheme's name, and whether its sizes are known."""
    sizes_known: dict[tuple[str, str], bool] = {}
    for index, target in enumerate(manifest["targets"]):
        rounds = [units[name] for name in units if name.startswith(f"benchmark/{index:05}-round")]
        is_scheme = target["variant"]["kind"] == "signature" and not target["baseline_only"]
        if is_scheme and rounds and not any("error" in unit for unit in rounds):
            provider = "+".join(dict.fromkeys(name for name, _ in target["parts"]))
            has_sizes = {"public_key", "signature"} <= set(rounds[0]["result"]["sizes"])
            sizes_known.setdefault((target["variant"]["name"], provider), has_sizes)
    providers = Counter(name for name, _ in sizes_known)
    schemes = {
        name if providers[name] == 1 else f"{name}@{provider}": has_sizes
        for (name, provider), has_sizes in sizes_known.items()
    }
    for scheme in units.get("imported", {}).get("schemes", []):
        sizes = scheme["public_key_bytes"], scheme["signature_bytes"]
        schemes[scheme["name"]] = None not in sizes
    return schemes


def _toml_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return text.strip()


def _varied_values(text: str) -> Iterator[Any]:
    """Of one `--vary`: a list, or values and ranges between commas."""
    if text.lstrip().startswith("["):
        lists = _toml_value(f"[{text}]")
        yield from lists[0] if len(lists) == 1 else lists
        return
    for piece in filter(str.strip, text.split(",")):
        found = re.fullmatch(r"([-+\d._eE]+):([-+\d._eE]+)(?::(x?)(.+))?", piece.replace(" ", ""))
        if not found:
            yield _toml_value(piece)
            continue
        first, last, step, multiplies = *map(float, (*found.group(1, 2), found[4] or 1)), found[3]
        steps = math.log(last / first, step) if multiplies else (last - first) / step
        for count in range(math.floor(steps + 1e-9) + 1):
            yield round(first * step**count if multiplies else first + count * step, 12)


def _points(vary: list[str], scenario: Json) -> Iterator[Json]:
    """The grid over those keys that the scenario has."""
    grid = {}
    for assignment in vary:
        written, _, text = assignment.partition("=")
        key = written = written.strip().casefold()
        for prefix in (scenario["chain"], scenario["name"].casefold(), scenario["chain"]):
            key = key.removeprefix(f"{prefix}.")
        section, _, name = key.rpartition(".")
        if name in (scenario.get(section, {}) if section else scenario):
            grid[written] = list(_varied_values(text))
    for values in itertools.product(*grid.values()):
        yield dict(zip(grid, values, strict=True))


def _place(chain: str, scenario: str, point: Json, variant: str) -> Place:
    """It has one spelling for 4 and 4.0, since a table holds whole numbers as floats."""
    point = {key: float(value) if type(value) is int else value for key, value in point.items()}
    return chain, scenario, json.dumps(point), variant


def _expected(manifest: Json, units: Json) -> Iterator[Place]:
    """What the run was to simulate."""
    if manifest["kind"] == "break-even":
        for scenario in manifest["scenarios"]:
            yield _place(scenario["chain"], scenario["name"], {}, "today")
        for row in units.get(BREAK_EVEN, {}).get("rows", []):
            if row["outcome"] == "regained":
                point = {"key": row["key"], "value": row["value"]}
                yield _place(row["chain"], row["scenario"], point, row["variant"])
    if manifest["kind"] in ("study", "sweep") and (schemes := _schemes(manifest, units)):
        sized = ["today", *(name for name, has_sizes in schemes.items() if has_sizes)]
        for scenario in manifest["scenarios"]:
            for point in _points(manifest["settings"]["vary"], scenario):
                for variant in sized if scenario["model"] == "mainnet" else schemes:
                    yield _place(scenario["chain"], scenario["name"], point, variant)


def _simulations(manifest: Json, stored: Mapping[str, Any], units: Json) -> Iterator[Json]:
    """Adds each simulator unit to `units`. Yields those, and then what the folder lacks."""
    replications = {(s["chain"], s["name"]): s["replications"] for s in manifest["scenarios"]}
    counts, seen = Counter[Place](), set[str]()
    for name in sorted(name for name in stored if re.fullmatch(r"simulator/\d{8}", name)):
        unit = stored[name]
        chain, scenario, variants = unit["chain"], unit["scenario"], list(unit["samples"])
        series = [values for metrics in unit["samples"].values() for values in metrics.values()]
        if not series:
            continue
        places = [_place(chain, scenario, unit["point"], variant) for variant in variants]
        first, count, content = counts[places[0]], len(series[0]), json.dumps(unit)
        # A resumed run could write a unit again, under a second number.
        is_copy = content in seen and any(len(set(values)) > 1 for values in series)
        if is_copy or first + count > replications[chain, scenario]:
            continue
        seen.add(content)
        counts.update(dict.fromkeys(places, count))
        details = {
            variant: {f"simulator/{table}": row for table, row in tables.items()}
            for variant, tables in unit["details"].items()
        }
        units[name] = unit | {"replications": range(first, first + count), "details": details}
        yield {"name": name, "chain": chain, "scenario": scenario, "variants": variants}
    for place in dict.fromkeys(_expected(manifest, units)):
        chain, scenario, _, variant = place
        if counts[place] < replications[chain, scenario]:
            name = "simulator/unknown"
            yield {"name": name, "chain": chain, "scenario": scenario, "variants": [variant]}


def upgrade(manifest: Json, stored: Mapping[str, Any]) -> tuple[Json, Json]:
    used = dict.fromkeys((each["chain"], each["model"]) for each in manifest.get("scenarios", []))
    declared = {(c["chain"], c["model"]): c for c in json.loads(CHAINS.read_bytes())}
    tables = TABLES.get(manifest["kind"], [])
    planned: Json = {
        "benchmark": [],
        "simulator": [],
        "tables": {table["name"]: f"tables/{table['name']}" for table in tables},
    }
    units: Json = {}
    if manifest["kind"] in TABLES:
        planned["benchmark"] = list(_measurements(manifest))
        names = [unit["name"] for unit in planned["benchmark"]]
        names += ["imported", "finished", *planned["tables"].values()]
        units = {name: stored[name] for name in names if name in stored}
        if BREAK_EVEN in units:  # Format 2 joins the costs and the rows for today at every load.
            searched = (row for row in units[BREAK_EVEN]["rows"] if row["variant"] != "today")
            units[BREAK_EVEN] = {"rows": [{c: r.get(c) for c in SEARCH_COLUMNS} for r in searched]}
        planned["simulator"] = list(_simulations(manifest, stored, units))
    changes = {
        "format_version": 2,
        "chains": [declared[key] for key in used],
        "tables": tables,
        "units": planned,
    }
    return manifest | changes, {name: unit | {"unit": name} for name, unit in units.items()}
