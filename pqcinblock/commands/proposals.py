"""`pqcinblock proposals`."""

from collections.abc import Sequence
from typing import Any

from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, kept_share, range_columns
from pqcinblock.core.declarations import AGAINST_TODAY, CAPACITY, FULL_BLOCK, LOST, TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.datasets import proposal_names
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry

METRICS = (
    *(CAPACITY, "cost_per_tx" + AGAINST_TODAY, FULL_BLOCK),
    *("relay_gb_per_month", "proving_load", LOST),
)


class Proposals(QuestionCommand):
    """Set the published proposals side by side: capacity, fee, size, bandwidth, worst case."""

    name = "proposals"
    simulates = False
    tables = (TableDeclaration("proposals", "The proposals side by side"),)

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "mainnet", *proposal_names()

    def answer(self, inquiry: Inquiry) -> Answer:
        firsts = {scenario.chain: scenario for scenario in reversed(inquiry.scenarios)}
        work = [
            (inquiry.chain_of(scenario), scheme)
            for scenario in inquiry.scenarios
            for scheme in inquiry.schemes
            if scheme or scenario is firsts[scenario.chain]
        ]
        return Answer(tables={"proposals": inquiry.map(_row, work)})


def _row(work: tuple[AnyChain, Scheme]) -> dict[str, Any]:
    chain, scheme = work
    figures = {METRICS[1]: 1.0} | chain.with_ratios(scheme)
    worst = chain.worst_blocks(scheme)
    return (
        identity(chain.scenario, scheme)
        | kept_share(chain, scheme)
        | range_columns(chain.ranges(scheme, kept_share)["share_of_today"])
        | {name: figures.get(name) for name in METRICS}
        | {
            f"worst_{name}": max(block[name] for block in worst)
            for name in ("verify_ms", "size_bytes")
        }
        | {"fallback": chain.capacity(scheme).fallback, "source": chain.scenario.source}
    )
