"""Gives each scenario its transactions: from the built-in tables, or from the user's blocks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pqcinblock.datasets import workloads
from pqcinblock.errors import InputError
from pqcinblock.results.notes import listed
from pqcinblock.simulator.bitcoin.scenario import BitcoinScenario
from pqcinblock.simulator.parameters import MainnetScenario, Scenario
from pqcinblock.transactions import BitcoinBlock, EthereumBlock

Block = BitcoinBlock | EthereumBlock


def chain_of(block: Block) -> str:
    return "bitcoin" if isinstance(block, BitcoinBlock) else "ethereum"


def block_paths(scenario: Scenario) -> tuple[Path, ...]:
    paths = scenario.workload.blocks if isinstance(scenario, MainnetScenario) else ()
    return tuple(map(Path, paths))


class Workloads:
    """Reads each set of files once."""

    def __init__(self) -> None:
        self._blocks: dict[tuple[Path, ...], list[Block]] = {}

    def blocks(self, paths: tuple[Path, ...]) -> list[Block]:
        if paths and paths not in self._blocks:
            from pqcinblock.inputs.blocks import read_blocks  # Slow to import, and seldom needed.

            self._blocks[paths] = read_blocks(paths)
        return self._blocks.get(paths, [])

    def _own_txs(self, scenario: Scenario) -> list[Any]:
        """A block that is given twice counts once, and a coinbase is nobody's payment."""
        blocks = {
            b.label: b for b in self.blocks(block_paths(scenario)) if chain_of(b) == scenario.chain
        }
        skipped = 1 if scenario.chain == "bitcoin" else 0
        return [tx for block in blocks.values() for tx in block.txs[skipped:]]

    def of(self, scenario: Scenario) -> Sequence[Any]:
        if own := self._own_txs(scenario):
            return own
        if isinstance(scenario, BitcoinScenario):
            return workloads.bitcoin(scenario.workload.table)
        if scenario.chain == "bitcoin":
            return ()
        return (
            workloads.ethereum() if scenario.model == "mainnet" else workloads.proof_of_work_gas()
        )

    def check(self, scenarios: Sequence[Scenario]) -> list[str]:
        """Reads the user's blocks before any long work, and returns what to say of them."""
        notices = []
        for scenario in (scenario for scenario in scenarios if block_paths(scenario)):
            paths = block_paths(scenario)
            if not any(self._own_txs(other) for other in scenarios if block_paths(other) == paths):
                raise InputError(
                    f"workload.blocks: {paths[0]} has no {scenario.chain} transactions"
                )
            if not self._own_txs(scenario):
                notices.append(
                    f"workload.blocks has no {scenario.chain} blocks; the built-in ones are used."
                )
            notices += assumptions(self.blocks(paths))
        return list(dict.fromkeys(notices))


def assumptions(blocks: Sequence[Block]) -> list[str]:
    labels: dict[str, list[str]] = {}
    for block in blocks:
        if isinstance(block, EthereumBlock) and block.assumed:
            labels.setdefault(block.assumed, []).append(block.label)
    return [f"Assumed for block {listed(names)}: {assumed}." for assumed, names in labels.items()]
