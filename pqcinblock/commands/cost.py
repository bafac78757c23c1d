"""`pqcinblock cost`."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.rows import in_order, range_columns, rows_by_variant
from pqcinblock.commands.common.transactions import TransactionCommand
from pqcinblock.config.options import option
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.execution.trial import Chosen
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows

COLUMNS = (
    *("chain", "scenario", "transaction", "variant", "size_bytes", "weight", "vbytes", "gas"),
    *("fee", "fee_unit", "vs_today", "use", "fee_rate", "fits", "fallback"),
)
RATE_OPTIONS = {"fee_rate": "bitcoin", "gas_price": "ethereum"}


PLAIN_TRANSFER = Chosen("", "transfer", None)
"""The one transaction of a chain of limits."""


class Cost(TransactionCommand):
    """Give the size, weight or gas, and fee of single transactions."""

    name = "cost"
    tables: ClassVar[tuple[TableDeclaration, ...]] = (
        TableDeclaration("cost", "What a transaction costs"),
    )

    fee_rate: float | None = option(
        None, "SAT_PER_VB", "On Bitcoin.", usual="the scenario's median", gt=0
    )
    gas_price: float | None = option(
        None, "GWEI", "On Ethereum.", usual="the scenario's base fee", gt=0
    )

    def why_unused(self, option: str, scenarios: Sequence[Scenario]) -> str:
        chain = RATE_OPTIONS.get(option)
        if chain and not any(scenario.real_chain == chain for scenario in scenarios):
            return f"no {chain} transaction is priced"
        return super().why_unused(option, scenarios)

    def answer(self, inquiry: Inquiry) -> Answer:
        txs, rows = self.transactions(inquiry.blocks), list[dict[str, Any]]()
        rates = {chain: getattr(self, option) for option, chain in RATE_OPTIONS.items()}
        for chain in map(inquiry.chain_of, inquiry.scenarios):
            real = chain.scenario.real_chain
            for tx in [tx for tx in txs if tx.chain == real] if real else [PLAIN_TRANSFER]:
                rows_of = partial(_rows, tx, rates.get(real) or chain.usual_fee_rate)
                rows += rows_by_variant(chain, inquiry.schemes, rows_of)
        return Answer(tables={"cost": in_order(COLUMNS, rows)})


def _rows(tx: Chosen, rate: float | None, chain: AnyChain, scheme: Scheme) -> Rows:
    def ratios(under: AnyChain, signer: Scheme) -> dict[str, float]:
        today = under.today.cost_rows(None, tx.counts)[0]["cost"]
        return {r.get("use", ""): r["cost"] / today for r in under.cost_rows(signer, tx.counts)}

    by_use, ranges = ratios(chain, scheme), chain.ranges(scheme, ratios, uses_workload=False)
    rows = chain.cost_rows(scheme, tx.counts)
    for row in rows:
        del row["cost"]
        if rate:
            row |= {"fee": row.pop("charged_units") * rate, "fee_rate": rate}
        use = row.get("use", "")
        row |= {"transaction": tx.name, "vs_today": by_use[use]} | range_columns(ranges[use])
    return rows
