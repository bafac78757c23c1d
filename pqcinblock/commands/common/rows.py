"""The columns that several questions' tables share."""

import math
from typing import Any

from pqcinblock.chains.scenario import Scenario
from pqcinblock.core.names import name_of
from pqcinblock.core.records import Scheme
from pqcinblock.pipeline.question import AnyChain


def identity(scenario: Scenario, scheme: Scheme) -> dict[str, Any]:
    """The columns that begin a row."""
    return {"chain": scenario.chain, "scenario": scenario.name, "variant": name_of(scheme)}


def range_columns(ends: tuple[float, float], prefix: str = "") -> dict[str, float]:
    return {f"{prefix}range_low": ends[0], f"{prefix}range_high": ends[1]}


def own_capacity_tx_per_s(chain: AnyChain, scheme: Scheme) -> float:
    """0 if the scheme's own transactions are lost: what is left is then the others'."""
    capacity = chain.capacity(scheme)
    return 0.0 if capacity.lost_share else capacity.tx_per_s


def kept_share(chain: AnyChain, scheme: Scheme) -> dict[str, float]:
    today_tx_per_s = chain.capacity(None).tx_per_s or math.nan
    return {"share_of_today": own_capacity_tx_per_s(chain, scheme) / today_tx_per_s}
