"""`pqcinblock worst-case`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pqcinblock.config.options import Group
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.questions.question import (
    ARITHMETIC,
    Answer,
    Inquiry,
    Question,
    identity,
    range_columns,
)

if TYPE_CHECKING:
    from pqcinblock.core.records import Scheme
    from pqcinblock.simulator.chain import CapacityChain

COLUMNS = (
    *("chain", "scenario", "variant", "filled_with", "checks", "size_bytes", "verify_ms"),
    *("validation_ms", "propagation_p90_s", "charge", "parity_charge", "parity_charge_at_mean"),
    *("charge_unit", "check_ms", "time_basis", "stale_rate", "late_rate", "extrapolated"),
    *("size_of_zeros_bytes", "fallback"),
)
RANGED = {"verify_ms": "", "parity_charge": "parity_"}


@dataclass(frozen=True)
class WorstCase(Question):
    """Find the valid blocks that cost a node most, and the price that would keep today's worst."""

    name = "worst-case"
    groups = (*ARITHMETIC, Group.REPLICATING)
    tables = (TableDeclaration("worst-case", "The worst valid blocks"),)

    def answer(self, inquiry: Inquiry) -> Answer:
        chains = map(inquiry.chain_of, inquiry.scenarios)
        rows = [row for chain in chains for s in inquiry.schemes for row in _rows(chain, s)]
        return Answer(tables={"worst-case": rows})


def _ranged(chain: "CapacityChain[Any, Any]", scheme: "Scheme") -> dict[str, float]:
    blocks = chain.worst_blocks(scheme)
    return {b["filled_with"] + name: b[name] for b in blocks for name in RANGED if name in b}


def _rows(chain: "CapacityChain[Any, Any]", scheme: "Scheme") -> Iterator[dict[str, Any]]:
    ranges = chain.ranges(scheme, _ranged, uses_workload=False)
    for block in chain.worst_blocks(scheme):
        row = dict.fromkeys(COLUMNS) | identity(chain.scenario, scheme) | block
        for name, prefix in RANGED.items():
            if ends := ranges.get(block["filled_with"] + name):
                row |= range_columns(ends, prefix)
        yield row | chain.relay_of(block)
