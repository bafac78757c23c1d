"""`pqcinblock cost`."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import in_order, range_columns, rows_by_variant
from pqcinblock.config.options import Several, option
from pqcinblock.config.settings import DEFAULT_CHAINS
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.records import Scheme
from pqcinblock.datasets import FOLDER
from pqcinblock.inputs.blocks.described_txs import read_described
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows

COLUMNS = (
    *("chain", "scenario", "transaction", "variant", "size_bytes", "weight", "vbytes", "gas"),
    *("fee", "fee_unit", "vs_today", "use", "fee_rate", "fits", "fallback"),
)
BUILT_IN_NAMES = (
    *("payment", "multisig-2-of-3", "lightning-close", "consolidation-100"),
    *("transfer", "erc20-transfer", "swap"),
)
MOST_TXS = 100
RATE_OPTIONS = {"fee_rate": "bitcoin", "gas_price": "ethereum"}


def _name_or_path(value: object) -> str:
    name = str(value).strip().casefold()
    return name if name in BUILT_IN_NAMES else str(Path(str(value)).expanduser().absolute())


class Priced(NamedTuple):
    """One transaction to price."""

    chain: str
    name: str
    counts: Any


PLAIN_TRANSFER = Priced("", "transfer", None)
"""The one transaction of a chain of limits."""


class Cost(QuestionCommand):
    """Give the size, weight or gas, and fee of single transactions."""

    name = "cost"
    simulates = False
    tables = (TableDeclaration("cost", "What a transaction costs"),)

    tx: Several[Annotated[str, BeforeValidator(_name_or_path)]] = option(
        (),
        "NAME_OR_FILE...",
        f"Your own, as hex, JSON or TOML; or {', '.join(BUILT_IN_NAMES)}.",
        usual="all of those",
    )
    fee_rate: float | None = option(
        None, "SAT_PER_VB", "On Bitcoin.", usual="the scenario's median", gt=0
    )
    gas_price: float | None = option(
        None, "GWEI", "On Ethereum.", usual="the scenario's base fee", gt=0
    )

    @property
    def block_files(self) -> tuple[Path, ...]:
        paths = tuple(Path(name) for name in self.tx if name not in BUILT_IN_NAMES)
        if path := next((path for path in paths if not path.exists()), None):
            hint, names = did_you_mean(path.name, BUILT_IN_NAMES), ", ".join(BUILT_IN_NAMES)
            raise InputError(f"--tx {path}: no such file{hint}; the built-in ones are {names}")
        return paths

    def _transactions(self, own: Sequence[Block[Any]]) -> list[Priced]:
        built_in = read_described(FOLDER / "transactions.toml")
        blocks = [block for block in built_in if block.label in (self.tx or BUILT_IN_NAMES)]
        chosen = []
        for block in (*blocks, *own):
            if not block.is_loose and len(block.txs) > MOST_TXS:
                raise InputError(f"--tx {block.source} is a whole block; `replay` takes those")
            for number, counts in enumerate(block.txs, 1):
                name = f"{block.label} #{number}" if len(block.txs) > 1 else block.label
                chosen.append(Priced(block.chain, name, counts))
        return _with_distinct_names(chosen)

    def why_unused(self, option: str, scenarios: Sequence[Scenario]) -> str:
        chain = RATE_OPTIONS.get(option)
        if chain and not any(scenario.real_chain == chain for scenario in scenarios):
            return f"no {chain} transaction is priced"
        return super().why_unused(option, scenarios)

    def models(self, blocks: Sequence[Block[Any]]) -> Sequence[str]:
        chains = sorted({tx.chain for tx in self._transactions(blocks)})
        if self.model == DEFAULT_CHAINS:
            return chains
        if self.tx and (idle := set(chains) - set(self.model)):
            raise InputError(f"--tx has a transaction of {idle.pop()}, which --model leaves out")
        return self.model

    def answer(self, inquiry: Inquiry) -> Answer:
        txs, rows = self._transactions(inquiry.blocks), list[dict[str, Any]]()
        rates = {chain: getattr(self, option) for option, chain in RATE_OPTIONS.items()}
        for chain in map(inquiry.chain_of, inquiry.scenarios):
            real = chain.scenario.real_chain
            for tx in [tx for tx in txs if tx.chain == real] if real else [PLAIN_TRANSFER]:
                rows_of = partial(_rows, tx, rates.get(real) or chain.usual_fee_rate)
                rows += rows_by_variant(chain, inquiry.schemes, rows_of)
        return Answer(tables={"cost": in_order(COLUMNS, rows)})


def _with_distinct_names(txs: Sequence[Priced]) -> list[Priced]:
    """The first of a name keeps it, and the others are numbered."""
    named: dict[tuple[str, str], Priced] = {}
    for tx in txs:
        names = itertools.chain([tx.name], (f"{tx.name} ({n})" for n in itertools.count(2)))
        name = next(name for name in names if (tx.chain, name) not in named)
        named[tx.chain, name] = tx._replace(name=name)
    return list(named.values())


def _rows(tx: Priced, rate: float | None, chain: AnyChain, scheme: Scheme) -> Rows:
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
