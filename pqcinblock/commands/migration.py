"""`pqcinblock migration`."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from pqcinblock.chains.elasticity import fee_rise
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, range_columns
from pqcinblock.config.options import Several, option
from pqcinblock.core.declarations import CAPACITY, LOST, TableDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows

ADOPTION_STEPS = 20
# Pont et al., arXiv:2410.16965.
PONT_UTXOS, PONT_UTXOS_PER_BLOCK, PONT_WEIGHT, PONT_INTERVAL_S = 186_676_874, 17_020, 4_000_000, 600


class Migration(QuestionCommand):
    """Days to move Bitcoin's UTXO set, and capacity as adoption grows."""

    name = "migration"
    simulates = False
    tables = (
        TableDeclaration("migration", "Moving Bitcoin's UTXO set", is_main=True),
        TableDeclaration("adoption", "Capacity as adoption grows"),
    )

    share: Several[Annotated[float, Field(gt=0, le=1)]] = option(
        (1.0, 0.25), "FRACTION...", "Of block space."
    )
    utxos: int = option(PONT_UTXOS, "N", "Outputs to move.", ge=1, le=10**12)
    utxos_per_block: int | None = option(
        None,
        "N",
        "That a full block moves.",
        usual=f"{PONT_UTXOS_PER_BLOCK} for each {PONT_WEIGHT} WU of the weight limit",
        ge=1,
        le=10**9,
    )

    def answer(self, inquiry: Inquiry) -> Answer:
        bitcoins = [scenario for scenario in inquiry.scenarios if scenario.real_chain == "bitcoin"]
        days = [
            row for scenario in bitcoins for row in self._beside_traffic(inquiry.chain_of(scenario))
        ]
        alone = [self._days(share, PONT_WEIGHT, PONT_INTERVAL_S) for share in self.share]
        return Answer(tables={"migration": days or alone, "adoption": _adoption(inquiry)})

    def _days(self, share: float, weight_limit: int, interval_s: float) -> dict[str, Any]:
        """Moving spends classical inputs into hash-sized outputs, so no scheme changes this."""
        per_block = self.utxos_per_block or PONT_UTXOS_PER_BLOCK * weight_limit // PONT_WEIGHT
        blocks = math.ceil(self.utxos / (per_block * share)) if share else math.inf
        return {
            "share_of_block_space": share,
            "utxos": self.utxos,
            "utxos_per_block": per_block,
            "days": blocks * interval_s / 86_400,
        }

    def _beside_traffic(self, chain: AnyChain) -> Iterator[dict[str, Any]]:
        """The move outbids the cheapest of today's transactions."""
        scenario, values = chain.scenario, chain.scenario.values()
        limits = values["block.weight_limit"], values["mining.interval_s"]
        load = values["demand.tx_per_s"] / chain.capacity(None).tx_per_s
        spare = max(0.0, 1 - load)
        for share in self.share:
            displaced = max(0.0, 1 - (1 - share) / load)
            yield self._days(share, *limits) | {
                "chain": scenario.chain,
                "scenario": scenario.name,
                "displaced_rate": displaced,
                "clearing_fee_sat_vb": _clearing_fee_sat_vb(displaced, values),
                "spare_share": spare,
                "days_in_spare_space": self._days(spare, *limits)["days"],
            }


def _clearing_fee_sat_vb(displaced: float, values: Values) -> float:
    """The fee rate at which this share of today's demand stays away."""
    if displaced in (0, 1):
        return math.inf if displaced else 0.0
    rise = fee_rise(1 / (1 - displaced), values["demand.elasticity"])
    return float(values["demand.fee_median_sat_vb"] * rise)


def _share_of_today(chain: AnyChain, scheme: Scheme) -> dict[str, float]:
    today = chain.today.capacity(None).tx_per_s or math.nan
    return {"share_of_today": chain.capacity(scheme).tx_per_s / today}


def _adoption(inquiry: Inquiry) -> Rows:
    rows = []
    for scenario, scheme in itertools.product(inquiry.scenarios, inquiry.schemes):
        if not inquiry.chain_of(scenario).covers(scheme):
            continue
        for step in range(ADOPTION_STEPS + 1):
            point = {"adoption": step / ADOPTION_STEPS}
            chain = inquiry.chain_of(scenario.changed(point))
            capacity = chain.capacity(scheme)
            rows.append(
                identity(chain, scheme.name)
                | point
                | {CAPACITY: capacity.tx_per_s}
                | _share_of_today(chain, scheme)
                | {LOST: capacity.lost_share, "fallback": chain.fallback(scheme)}
                | range_columns(chain.ranges(scheme, _share_of_today)["share_of_today"])
            )
    return rows
