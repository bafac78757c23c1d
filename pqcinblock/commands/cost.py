"""`pqcinblock cost`."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, range_columns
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


def _name_or_path(value: object) -> str:
    name = str(value).strip().casefold()
    return name if name in BUILT_IN_NAMES else str(Path(str(value)).expanduser().absolute())


class Priced(NamedTuple):
    """One transaction to price."""

    chain: str
    name: str
    counts: Any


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
        return chosen

    def models(self, blocks: Sequence[Block[Any]]) -> Sequence[str]:
        chains = sorted({tx.chain for tx in self._transactions(blocks)})
        if self.model == DEFAULT_CHAINS:
            return chains
        if self.tx and (idle := set(chains) - set(self.model)):
            raise InputError(f"--tx has a transaction of {idle.pop()}, which --model leaves out")
        return self.model

    def answer(self, inquiry: Inquiry) -> Answer:
        txs, rows = self._transactions(inquiry.blocks), list[dict[str, Any]]()
        for scenario in inquiry.scenarios:
            own = [(tx.name, tx.counts) for tx in txs if tx.chain == scenario.chain]
            for name, tx in own if scenario.chain in DEFAULT_CHAINS else [("transfer", None)]:
                rows += self._rows(inquiry, scenario, name, tx)
        return Answer(tables={"cost": rows})

    def _rows(self, inquiry: Inquiry, scenario: Scenario, name: str, tx: Any) -> Rows:
        chain = inquiry.chain_of(scenario)
        given = {"bitcoin": self.fee_rate, "ethereum": self.gas_price}.get(scenario.chain)
        rate, today = given or chain.usual_fee_rate, chain.cost_rows(None, tx)[0]["cost"]
        rows = []
        for scheme in inquiry.schemes:
            for row, ends in _with_ranges(chain, scheme, tx):
                fee = row.pop("charged_units", math.nan) * (rate or math.nan)
                row |= {"fee": fee, "fee_rate": rate, "vs_today": row.pop("cost") / today}
                row |= identity(scenario, scheme) | {"transaction": name}
                ratios = ends[0] / today, ends[1] / today
                rows.append(dict.fromkeys(COLUMNS) | row | range_columns(ratios))
        return rows


def _with_ranges(
    chain: AnyChain, scheme: Scheme, tx: Any
) -> Iterator[tuple[dict[str, Any], tuple[float, float]]]:
    def costs(other: AnyChain, signer: Scheme) -> dict[str, float]:
        return {row.get("use", ""): row["cost"] for row in other.cost_rows(signer, tx)}

    ranges = chain.ranges(scheme, costs, uses_workload=False)
    return ((row, ranges[row.get("use", "")]) for row in chain.cost_rows(scheme, tx))
