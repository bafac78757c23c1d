"""Proof of work on SimPy: miners find blocks, hear of others, and follow the longest chain."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import simpy

from pqcinblock.chains.costs import Amount
from pqcinblock.core.records import Floats


@dataclass(eq=False, slots=True)
class MinedBlock:
    number: int
    height: int
    miner: int
    found_s: float
    parent: "MinedBlock | None" = field(repr=False)
    heard_s: Sequence[float] = ()
    """When each miner had it."""

    def lineage(self) -> Iterator["MinedBlock"]:
        """This block and its ancestors, without the genesis block."""
        block = self
        while block.parent is not None:
            yield block
            block = block.parent


def fork_point(first: MinedBlock, second: MinedBlock) -> MinedBlock:
    """The last block that both have in their history."""
    while first is not second:
        if first.height < second.height:
            first, second = second, first
        assert first.parent is not None  # Only the genesis block has none, and it is the lowest.
        first = first.parent
    return first


def pool_stale_rate(
    shares: Sequence[float], pool: int, hears_s: float, is_heard_s: Amount, interval_s: float
) -> float:
    """Poinsot's closed form (Delving Bitcoin 2110). The latecomer to a fork must also find the
    next block to win it. The pool hears of a block after `hears_s`, and each other of its own after
    `is_heard_s`.
    """
    rivals = np.array(shares) / sum(shares)
    rivals[pool] = 0
    as_latecomer = rivals.sum() * -math.expm1(-rivals.sum() * hears_s / interval_s)
    as_first = rivals @ -np.expm1(-rivals * is_heard_s / interval_s)
    return float(min(1, as_latecomer + as_first))


class Race:
    """Mining is memoryless, so one process finds all blocks and a draw says who found each."""

    def __init__(self, shares: Sequence[float], interval_s: float, warm_up_blocks: int = 0) -> None:
        """The warm-up's blocks must reach every miner at once; no rate counts them."""
        self._warm_up_blocks = warm_up_blocks
        self.shares: list[float] = [share / sum(shares) for share in shares]
        self.interval_s = interval_s
        self.best = MinedBlock(number=-1, height=0, miner=-1, found_s=0, parent=None)
        self.blocks: list[MinedBlock] = []
        self.expected_losses = 0.0
        """Stale blocks, as expected from the time until each miner hears of the best tip."""
        self.tips = [self.best] * len(shares)
        self._caught_up_s = [0.0] * len(shares)

    def run(
        self,
        gaps_s: Floats,
        random: np.random.Generator,
        delays_s: Callable[[MinedBlock], Sequence[float]],
    ) -> None:
        """`delays_s` is called as a block is found, and says how long it takes to each miner."""
        environment = simpy.Environment()
        miners = random.choice(len(self.shares), size=gaps_s.size, p=self.shares).tolist()

        def hear(event: Any) -> None:
            self._adopt(*event.value)

        def find_blocks() -> Generator[simpy.Event, None, None]:
            for gap_s, finder in zip(gaps_s.tolist(), miners, strict=True):
                yield environment.timeout(gap_s)
                block = self._extend(finder, environment.now)
                delays = delays_s(block)
                block.heard_s = [block.found_s + delay for delay in delays]
                self._expect_losses(block)
                for miner, delay_s in enumerate(delays):
                    if delay_s:
                        environment.timeout(delay_s, (miner, block)).callbacks.append(hear)
                    else:
                        self._adopt(miner, block)

        environment.process(find_blocks())
        environment.run()

    def _extend(self, miner: int, now_s: float) -> MinedBlock:
        parent = self.tips[miner]
        block = MinedBlock(len(self.blocks), parent.height + 1, miner, now_s, parent)
        self.blocks.append(block)
        if block.height > self.best.height:
            self.best = block
        self._adopt(miner, block)
        return block

    def _adopt(self, miner: int, block: MinedBlock) -> None:
        if block.height > self.tips[miner].height:
            self.tips[miner] = block

    def _expect_losses(self, block: MinedBlock) -> None:
        """Adds the chance that the next block is found on an outdated tip, which is at most 1."""
        if block is self.best:
            self._caught_up_s = list(block.heard_s)
        elif block.height == self.best.height:
            self._caught_up_s = list(map(min, self._caught_up_s, block.heard_s))
        for miner, share in enumerate(self.shares):
            behind_s = self._caught_up_s[miner] - block.found_s
            if behind_s > 0 and self.tips[miner].height < self.best.height:
                self.expected_losses -= share * math.expm1(-behind_s / self.interval_s)

    @property
    def counted_blocks(self) -> int:
        return len(self.blocks) - self._warm_up_blocks

    @property
    def counted_stale_rate(self) -> float:
        return (len(self.blocks) - self.best.height) / self.counted_blocks

    @property
    def expected_stale_rate(self) -> float:
        """The counted rate's expectation, given the delays. Every block informs it."""
        return self.expected_losses / self.counted_blocks
