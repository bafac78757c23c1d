"""`pqcinblock replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity
from pqcinblock.config.options import AbsolutePath, Several, argument
from pqcinblock.core.counts import Block
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.errors import InputError
from pqcinblock.pipeline.question import Answer, Inquiry

COLUMNS = (
    *("block", "variant", "txs", "signatures", "size_bytes", "weight", "gas"),
    *("blocks_needed", "verify_ms", "share_of_block_limit", "chain", "scenario", "assumed", "file"),
)


class Replay(QuestionCommand):
    """Show real blocks re-signed under each scheme."""

    name = "replay"
    simulates = False
    api_arguments = ("blocks", "times")
    tables = (TableDeclaration("replay", "Blocks re-signed", is_main=True),)

    blocks: Several[AbsolutePath] = argument(
        (), "BLOCKFILE...", "Blocks and receipts of either chain, or folders of them."
    )

    @property
    def block_files(self) -> tuple[Path, ...]:
        return self.blocks

    def why_unused(self, option: str) -> str:
        return "the blocks decide the chain" if option == "model" else super().why_unused(option)

    def models(self, blocks: Sequence[Block[Any]]) -> Sequence[str]:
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
