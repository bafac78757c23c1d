"""`pqcinblock worst-case`."""

from collections.abc import Iterator
from typing import Any

from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, range_columns
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry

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

    def why_unused(self, option: str) -> str:
        """The seed draws the network that the blocks cross."""
        return "" if option == "seed" else super().why_unused(option)

    def answer(self, inquiry: Inquiry) -> Answer:
        chains = map(inquiry.chain_of, inquiry.scenarios)
        rows = [row for chain in chains for s in inquiry.schemes for row in _rows(chain, s)]
        return Answer(tables={"worst-case": rows})


def _ranged(chain: AnyChain, scheme: Scheme) -> dict[str, float]:
    blocks = chain.worst_blocks(scheme)
    return {b["filled_with"] + name: b[name] for b in blocks for name in RANGED if name in b}


def _rows(chain: AnyChain, scheme: Scheme) -> Iterator[dict[str, Any]]:
    ranges = chain.ranges(scheme, _ranged, uses_workload=False)
    for block in chain.worst_blocks(scheme):
        row = dict.fromkeys(COLUMNS) | identity(chain.scenario, scheme) | block
        for name, prefix in RANGED.items():
            if ends := ranges.get(block["filled_with"] + name):
                row |= range_columns(ends, prefix)
        yield row | chain.relay_of(block)
