"""`pqcinblock migration`."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from pqcinblock.chains.bitcoin import migration
from pqcinblock.chains.ethereum.migration import ACTIVE_SENDERS, accounts_per_block
from pqcinblock.commands.common.moves import BitcoinMove, days_of, room_weight
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, range_columns
from pqcinblock.config import scenarios
from pqcinblock.config.options import Several, option
from pqcinblock.config.overrides import set_keys
from pqcinblock.core.declarations import CAPACITY, LOST, TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.datasets.utxos import utxo_groups
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows

ADOPTION_STEPS = 20


class Migration(QuestionCommand):
    """Days to move the coins to safe outputs or keys, and capacity as adoption grows."""

    name = "migration"
    tables = (
        TableDeclaration("migration", "Moving every UTXO or account"),
        TableDeclaration("migration-value", "Moving Bitcoin's exposed coins"),
        TableDeclaration("adoption", "Capacity as adoption grows"),
    )

    share: Several[Annotated[float, Field(gt=0, le=1)]] = option(
        (1.0, 0.25), "FRACTION...", "Of block space."
    )
    utxos: int | None = option(
        None, "N", "Outputs to move.", usual="the real set's", ge=1, le=10**12
    )
    utxos_per_block: int | None = option(
        None, "N", "That a full block moves.", usual="from the real set's weight", ge=1, le=10**9
    )

    def answer(self, inquiry: Inquiry) -> Answer:
        chains = list(map(inquiry.chain_of, inquiry.scenarios))
        bitcoins = [chain for chain in chains if chain.scenario.real_chain == "bitcoin"]
        moves = [move for chain in bitcoins for move in self._moves(chain, inquiry)]
        rows = inquiry.map(_row, list(itertools.product(moves, self.share)))
        for chain in chains:
            if chain.scenario.real_chain == "ethereum":
                rows += self._accounts(chain, inquiry)
        tables = {
            "migration": rows or list(map(self._alone, self.share)),
            "migration-value": [row for move in moves for row in move.value_rows(self.share)],
            "adoption": _adoption(inquiry),
        }
        note = (
            f"{100 * migration.never_spent_share():.0f} % of the exposed value lies at addresses "
            "that have never spent. The days assume that it moves, though its keys may be lost."
        )
        return Answer(tables=tables, notes=[note] if moves else [])

    def _size(self, room_weight: int) -> tuple[int, float]:
        """The UTXOs to move, and how many a full block takes."""
        real = migration.total_of(utxo_groups())
        per_block = self.utxos_per_block or int(room_weight * real.utxos / real.weight)
        return self.utxos or int(real.utxos), per_block

    def _moves(self, chain: AnyChain, inquiry: Inquiry) -> list[BitcoinMove]:
        """Normal traffic keeps today's signatures, unless the run says how much of it does not."""
        scenario, size = chain.scenario, self._size(room_weight(chain.scenario))
        adopts = scenario.adoption < 1 or "adoption" in set_keys(self.set, scenario)
        schemes = [scheme for scheme in inquiry.schemes if adopts and chain.covers(scheme)]
        return [BitcoinMove(chain, scheme, *size) for scheme in (None, *schemes)]

    def _alone(self, share: float) -> dict[str, Any]:
        """With no chosen chain that has a move, it is Bitcoin's, with no traffic beside it."""
        bitcoin: Any = scenarios.load(["mainnet"], ["bitcoin"])[0]
        utxos, per_block = self._size(room_weight(bitcoin))
        return {
            "share_of_block_space": share,
            "utxos": utxos,
            "utxos_per_block": per_block,
            "days": days_of(utxos / per_block, share, bitcoin.mining.interval_s),
        }

    def _accounts(self, chain: AnyChain, inquiry: Inquiry) -> Iterator[dict[str, Any]]:
        storing = chain.under(chain.scenario.changed({"signature.key": "stored", "adoption": 1}))
        for scheme in filter(storing.covers, inquiry.schemes):
            per_block = accounts_per_block(storing.conditions, scheme)
            for share in self.share:
                days = days_of(ACTIVE_SENDERS, share * per_block, chain.scenario.slot.seconds)
                yield identity(chain, scheme.name) | {
                    "share_of_block_space": share,
                    "days": days,
                    "accounts": ACTIVE_SENDERS,
                    "accounts_per_block": per_block,
                    "fallback": storing.fallback(scheme),
                }


def _row(work: tuple[BitcoinMove, float]) -> dict[str, Any]:
    move, share = work
    return move.row(share)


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
