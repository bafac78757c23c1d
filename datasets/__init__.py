"""Scenarios, workloads and published figures. SOURCES.md says where each comes from."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
WORKLOADS = FOLDER / "workloads"
SCENARIOS = FOLDER / "scenarios"
PAPER_CREDIT = "Schemitt, Silva, Lunardi, Kreutz, Mansilha and Zorzo, arXiv:2510.09271"


@cache
def scenario_files() -> dict[tuple[str, str], Path]:
    """The built-in scenarios, by name and chain."""
    files = {}
    for path in sorted(SCENARIOS.glob("*.toml")):
        name, _, chain = path.stem.rpartition("-")
        files[name, chain] = path
    return files


def built_in_chains() -> list[str]:
    return sorted({chain for _, chain in scenario_files()})


@cache
def proposal_names() -> tuple[str, ...]:
    """The scenarios that give a `source`: the designs that people have proposed."""
    texts = (
        (name, path.read_text(encoding="utf-8")) for (name, _), path in scenario_files().items()
    )
    return tuple(dict.fromkeys(name for name, text in texts if "\nsource = " in text))
