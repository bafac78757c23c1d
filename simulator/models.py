"""The simulator's face: picks the model that a scenario needs."""

from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from pqcinblock.plugin import TODAY
from pqcinblock.records import SignatureProfile
from pqcinblock.simulator.bitcoin import figures as bitcoin_figures
from pqcinblock.simulator.bitcoin import mix as bitcoin_mix
from pqcinblock.simulator.bitcoin.model import BitcoinModel
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.ethereum import figures as ethereum_figures
from pqcinblock.simulator.ethereum import mix as ethereum_mix
from pqcinblock.simulator.ethereum.model import EthereumModel
from pqcinblock.simulator.ethereum.scenario import EthereumScenario
from pqcinblock.simulator.paper import model as paper
from pqcinblock.simulator.paper.scenario import PaperBitcoin, PaperEthereum
from pqcinblock.simulator.parameters import Scenario
from pqcinblock.simulator.task import Details, Samples, Setting, by_metric
from pqcinblock.transactions import BitcoinBlock, EthereumBlock

SCENARIO_TYPES: dict[tuple[str, str], type[Scenario]] = {
    ("paper", "bitcoin"): PaperBitcoin,
    ("paper", "ethereum"): PaperEthereum,
    ("mainnet", "bitcoin"): BitcoinScenario,
    ("mainnet", "ethereum"): EthereumScenario,
}
AnySetting = Setting[Any, Any]
Scheme = SignatureProfile | None
"""None is the chain as it is today."""


def name_of(scheme: Scheme) -> str:
    return scheme.name if scheme else TODAY


def _reuse_freed_memory() -> None:
    """Once glibc has freed an array this large, it keeps smaller ones instead of unmapping them.

    Otherwise page faults on each block's temporary arrays take as long as the arithmetic.
    """
    np.empty(24 << 20, dtype=np.uint8)


def simulate(setting: AnySetting, schemes: Sequence[Scheme], replications: range) -> Samples:
    _reuse_freed_memory()
    if setting.scenario.model == "paper":
        return paper.simulate(setting, [scheme for scheme in schemes if scheme], replications)
    samples = {}
    for scheme in schemes:
        is_bitcoin = setting.scenario.chain == "bitcoin"
        model = BitcoinModel(setting, scheme) if is_bitcoin else EthereumModel(setting, scheme)
        samples[name_of(scheme)] = by_metric([model.replicate(index) for index in replications])
    return samples


def _figures(setting: AnySetting) -> ModuleType:
    return bitcoin_figures if setting.scenario.chain == "bitcoin" else ethereum_figures


def _mixer(setting: AnySetting) -> ModuleType:
    return bitcoin_mix if setting.scenario.chain == "bitcoin" else ethereum_mix


def capacity_tx_per_s(setting: AnySetting, scheme: Scheme) -> float:
    """This and the following are for `mainnet` models."""
    return float(_mixer(setting).build_mix(setting, scheme).capacity_tx_per_s)


def capacity_curve(setting: AnySetting, scheme: Scheme, adoptions: Sequence[float]) -> list[float]:
    mixer, scenario = _mixer(setting), setting.scenario.model_copy(update={"adoption": 1.0})
    full = mixer.build_mix(replace(setting, scenario=scenario), scheme)
    return [
        mixer.capacity_of(scenario, replace(full.mix, adoption=adoption))
        * (full.fits or not adoption)
        for adoption in adoptions
    ]


def details(setting: AnySetting, scheme: Scheme) -> Details:
    return dict(_figures(setting).details(setting, scheme))


def replay(
    setting: AnySetting, scheme: Scheme, block: BitcoinBlock | EthereumBlock
) -> dict[str, object]:
    return dict(_figures(setting).replay(setting, scheme, block))
