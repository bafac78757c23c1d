"""What the paper's model reports. The order of the metrics is that of a table's columns."""

from dataclasses import replace

from pqcinblock.core.declarations import Caution, ChainDeclaration, Metric
from pqcinblock.simulator import metrics as shared

ARTIFACTS = Metric(
    "artifact_bytes",
    "Signature bytes a block",
    "MB",
    "Bytes of signatures and keys that the mean block would hold; they count toward no limit.",
    scale=1e-6,
    shown_in="tables",
)


def _as_published(metric: Metric) -> Metric:
    definition = f"`{metric.name}` as the paper averages it, with the empty genesis block."
    name = f"published_{metric.name}"
    return replace(metric, name=name, definition=definition, shown_in="original")


PUBLISHED_VERIFICATION = _as_published(shared.VERIFICATION)
PUBLISHED_ARTIFACTS = _as_published(ARTIFACTS)
METRICS = (
    shared.VERIFICATION,
    shared.ENERGY,
    replace(shared.TX_PER_BLOCK, shown_in="tables"),
    ARTIFACTS,
    shared.rate(
        "stale_rate",
        "Stale blocks",
        "Share of blocks that lost.",
        shown_in="tables",
        is_counted=True,
    ),
    shared.rate(
        "small_pool_rate",
        "Pool too small",
        "Share of blocks with room for the whole pool, so that a larger block would hold no more.",
        is_counted=True,
        caution=Caution(
            "The block limit stops mattering",
            "have room for the whole pool",
            "workload.pool_txs",
            qualifies=(shared.VERIFICATION.name,),
        ),
    ),
    replace(shared.THROUGHPUT, shown_in="csv"),
    shared.SIGNING,
    PUBLISHED_VERIFICATION,
    PUBLISHED_ARTIFACTS,
)
SIZE = shared.block_bytes("Size of the mean block, without signatures.")
UNCLES = shared.rate(
    "uncle_rate", "Uncles", "Share of blocks that are uncles.", shown_in="tables", is_counted=True
)
CHARTS = (shared.VERIFICATION_CHART,)
BITCOIN = ChainDeclaration("bitcoin", "paper", "Bitcoin", (*METRICS, SIZE), CHARTS)
ETHEREUM = ChainDeclaration(
    "ethereum", "paper", "Ethereum", (*METRICS, UNCLES, shared.BLOCK_GAS), CHARTS
)
