"""`pqcinblock worst-case`."""

from collections.abc import Sequence

from pqcinblock.chains.scenario import Scenario
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import in_order, range_columns, rows_by_variant
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows

COLUMNS = (
    *("chain", "scenario", "variant", "filled_with", "checks", "size_bytes", "verify_ms"),
    *("validation_ms", "propagation_p90_s", "charge", "parity_charge", "parity_charge_at_mean"),
    *("charge_unit", "check_ms", "time_basis", "stale_rate", "late_rate", "extrapolated"),
    *("size_of_zeros_bytes", "fallback"),
)
RANGED = {"verify_ms": "", "parity_charge": "parity_"}


class WorstCase(QuestionCommand):
    """Find the valid blocks that cost a node most, and the price that would keep today's worst."""

    name = "worst-case"
    simulates = False
    tables = (TableDeclaration("worst-case", "The worst valid blocks"),)

    def why_unused(self, option: str, scenarios: Sequence[Scenario]) -> str:
        """The seed draws the network that the blocks cross."""
        return "" if option == "seed" else super().why_unused(option, scenarios)

    def answer(self, inquiry: Inquiry) -> Answer:
        chains = map(inquiry.chain_of, inquiry.scenarios)
        rows = [row for chain in chains for row in rows_by_variant(chain, inquiry.schemes, _rows)]
        return Answer(tables={"worst-case": in_order(COLUMNS, rows)})


def _ranged(chain: AnyChain, scheme: Scheme) -> dict[str, float]:
    blocks = chain.worst_blocks(scheme)
    return {b["filled_with"] + n: b[n] for b in blocks for n in RANGED if b.get(n) is not None}


def _rows(chain: AnyChain, scheme: Scheme) -> Rows:
    ranges, blocks = chain.ranges(scheme, _ranged, uses_workload=False), chain.worst_blocks(scheme)
    for block in blocks:
        for name, prefix in RANGED.items():
            if ends := ranges.get(block["filled_with"] + name):
                block |= range_columns(ends, prefix)
    return [block | chain.relay_of(block) for block in blocks]
