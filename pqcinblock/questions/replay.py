"""`pqcinblock replay`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqcinblock.config.options import option
from pqcinblock.config.settings import Settings
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.errors import InputError
from pqcinblock.questions.question import ARITHMETIC, Answer, Inquiry, Question, identity

COLUMNS = (
    *("block", "variant", "txs", "signatures", "size_bytes", "weight", "gas"),
    *("blocks_needed", "verify_ms", "share_of_block_limit", "chain", "scenario", "assumed", "file"),
)


@dataclass(frozen=True)
class Replay(Question):
    """Show real blocks re-signed under each scheme."""

    name = "replay"
    groups = ARITHMETIC
    tables = (TableDeclaration("replay", "Blocks re-signed", is_main=True),)

    blocks: tuple[Path, ...] = option(
        (),
        "BLOCKFILE...",
        "Blocks and receipts of either chain, or folders of them.",
        is_argument=True,
    )

    @property
    def block_files(self) -> tuple[Path, ...]:
        return self.blocks

    def models(self, settings: Settings, blocks: Sequence[Block[Any]]) -> Sequence[str]:
        if not blocks:
            raise InputError("replay needs at least one block file")
        return sorted({block.chain for block in blocks})

    def answer(self, inquiry: Inquiry) -> Answer:
        rows = [
            dict.fromkeys(COLUMNS)
            | identity(scenario, scheme)
            | {"block": block.label, "txs": len(block.txs), "file": block.source}
            | inquiry.chain_of(scenario).replay(scheme, block)
            for block in inquiry.blocks
            for scenario in inquiry.scenarios
            if scenario.chain == block.chain
            for scheme in inquiry.schemes
        ]
        return Answer(tables={"replay": rows})
