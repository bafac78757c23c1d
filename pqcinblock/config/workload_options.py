"""The options of `pqcinblock workload`."""

from dataclasses import dataclass
from pathlib import Path

from pqcinblock.config.options import option
from pqcinblock.core import limits


@dataclass(frozen=True)
class WorkloadOptions:
    """Save a sample of the transactions in your own blocks, as a table for workload.table."""

    blocks: tuple[Path, ...] = option(
        (), "PATH...", "Block files or folders, such as Bitcoin Core's.", is_argument=True
    )
    output: Path = option(Path("workload.csv"), "FILE", "The table.", aliases="-o")
    heights: str | None = option(None, "FIRST:LAST", "Take only these blocks.")
    sample: int | None = option(
        None, "N", "Read only this many blocks (or files), drawn at random.", low=1
    )
    max_txs: int = option(
        30_000, "N", "The most transactions to keep.", low=1, high=limits.MAX_WORKLOAD_TXS
    )
    seed: int = option(1, "N", "The same seed gives the same sample.", low=0)
    jobs: int | None = option(
        None,
        "N",
        "Processes that read.",
        aliases="-j",
        default_text="all cores",
        low=1,
        high=limits.MAX_JOBS,
    )
