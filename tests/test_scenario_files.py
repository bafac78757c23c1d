"""The fields of a scenario's file that describe its values."""

import tomllib
from pathlib import Path

import pytest

from pqcinblock.config import scenarios
from pqcinblock.datasets import SCENARIOS, scenario_descriptions
from pqcinblock.datasets.scenario_file import ScenarioFile, read_built_in


@pytest.mark.parametrize("path", sorted(SCENARIOS.rglob("*.toml")), ids=lambda path: path.stem)
def test_every_source_is_for_a_value_of_its_own_file(path):
    own = ScenarioFile.from_toml(tomllib.loads(path.read_text(encoding="utf-8")))
    assert set(own.sources) <= set(own.values)


def test_every_built_in_scenario_has_a_description():
    assert all(scenario_descriptions().values())
    assert scenario_descriptions()[SCENARIOS / "op-civ-bitcoin.toml"].startswith("One signature")


def test_a_source_is_inherited_only_with_its_value():
    sources = read_built_in(SCENARIOS / "2015-bitcoin.toml").sources
    assert sources["network.peers"].endswith("(Bitcoin Core).")
    assert sources["block.weight_limit"] == "SimBlock's 535,000 B."
    assert "relay.mode" not in sources


def test_an_edited_copy_loads_and_its_model_holds_only_values():
    text = (SCENARIOS / "mainnet-bitcoin.toml").read_text(encoding="utf-8")
    Path("mine.toml").write_text(text.replace("weight_limit = 4000000", "weight_limit = 8000000"))
    mine, usual = scenarios.load(["mine.toml", "mainnet"], ["bitcoin"])
    changes = {"name": "mine", "block.weight_limit": 8_000_000, "plausible": None}
    assert mine.all_values() | {"plausible": None} == usual.all_values() | changes


@pytest.mark.parametrize("chain", ["bitcoin", "ethereum"])
def test_every_assumed_value_lies_in_a_plausible_range(chain):
    (scenario,) = scenarios.load(["mainnet"], [chain])
    sources = read_built_in(SCENARIOS / f"mainnet-{chain}.toml").sources
    assumed = {key for key, text in sources.items() if "Assumption" in text or "Calibrated" in text}
    assert len(assumed) > 10
    assert assumed <= {each.key for each in scenario.plausible}
    assert all(each.low <= scenario.values()[each.key] <= each.high for each in scenario.plausible)
