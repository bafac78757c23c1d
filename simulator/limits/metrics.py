"""What a chain of limits reports. All of it is arithmetic, and of full blocks."""

from dataclasses import replace

from pqcinblock.core.declarations import FULL_BLOCK, Metric, MetricChart, TableDeclaration
from pqcinblock.simulator import metrics as shared

_METRICS = (
    shared.capacity("Transactions a second when every block is full."),
    shared.cost_per_tx("B", "Size of the mean transaction."),
    shared.LOST_TXS,
    replace(shared.TX_PER_BLOCK, shown_in="tables"),
    replace(shared.FULL_BLOCK_SIZE, shown_in="tables"),
    shared.block_bytes("Size of the mean block. With no model of demand, it is full."),
    shared.GROWTH,
    shared.VERIFICATION,
    shared.ENERGY,
    Metric(
        "verification_load",
        "Verification load",
        "% of the interval",
        "Time for the node's threads to verify a block's signatures, over the block interval.",
        scale=100,
        shown_in="tables",
        fails_above=1,
    ),
    Metric(
        "commit_bytes",
        "Validators' signatures",
        "kB",
        "Bytes of validators' signatures in each block, with their framing.",
        scale=1e-3,
        shown_in="tables",
    ),
    shared.SIGNING,
)
METRICS = tuple(replace(metric, is_arithmetic=True) for metric in _METRICS)
CHARTS = (
    shared.VERIFICATION_CHART,
    MetricChart("capacity", "capacity", ("capacity_tx_per_s",)),
    MetricChart("block-size", "block size and growth", (FULL_BLOCK, "storage_gb_per_year")),
)
FIT_TABLE = TableDeclaration("simulator/transaction-fit", "One transaction, and the limits broken")
