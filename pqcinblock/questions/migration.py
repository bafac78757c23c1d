"""`pqcinblock migration`."""

import math
from dataclasses import dataclass

from pqcinblock.config.options import option
from pqcinblock.declarations import TableDeclaration
from pqcinblock.questions.question import ARITHMETIC, Answer, Inquiry, Question, Rows, identity

ADOPTION_STEPS = 20
BLOCK_INTERVAL_S = 600


def migration_days(utxos: int, utxos_per_block: float, share: float, interval_s: float) -> float:
    """Moving spends classical inputs into hash-sized outputs, so no scheme changes this."""
    return math.ceil(utxos / (utxos_per_block * share)) * interval_s / 86_400


@dataclass(frozen=True)
class Migration(Question):
    """Days to move Bitcoin's UTXO set, and capacity as adoption grows."""

    name = "migration"
    groups = ARITHMETIC
    tables = (
        TableDeclaration("migration", "Moving Bitcoin's UTXO set", is_main=True),
        TableDeclaration("adoption", "Capacity as adoption grows"),
    )

    share: tuple[float, ...] = option(
        (1.0, 0.25), "FRACTION...", "Of block space.", above=0, high=1
    )
    # Both defaults are from Pont et al., arXiv:2410.16965.
    utxos: int = option(186_676_874, "N", "Outputs to move.", low=1, high=10**12)
    utxos_per_block: int = option(17_020, "N", "That a full block moves.", low=1, high=10**9)

    def answer(self, inquiry: Inquiry) -> Answer:
        return Answer(tables={"migration": self._days(inquiry), "adoption": _adoption(inquiry)})

    def _days(self, inquiry: Inquiry) -> Rows:
        bitcoin = (s.values() for s in inquiry.scenarios if s.chain == "bitcoin")
        interval_s = next((values["mining.interval_s"] for values in bitcoin), BLOCK_INTERVAL_S)
        return [
            {
                "share_of_block_space": share,
                "utxos": self.utxos,
                "utxos_per_block": self.utxos_per_block,
                "days": migration_days(self.utxos, self.utxos_per_block, share, interval_s),
            }
            for share in self.share
        ]


def _adoption(inquiry: Inquiry) -> Rows:
    adoptions = [step / ADOPTION_STEPS for step in range(ADOPTION_STEPS + 1)]
    rows = []
    for scenario in inquiry.scenarios:
        for scheme in filter(None, inquiry.schemes):
            curve = inquiry.chain_of(scenario).capacity_by_adoption(scheme, adoptions)
            for adoption, rate in zip(adoptions, curve, strict=True):
                share = rate / (curve[0] or math.nan)
                figures = {"adoption": adoption, "capacity_tx_per_s": rate, "share_of_today": share}
                rows.append(identity(scenario, scheme) | figures)
    return rows
