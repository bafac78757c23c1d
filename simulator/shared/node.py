"""How long a node takes over a block's signatures."""

import numpy as np
from numpy.typing import ArrayLike

from pqcinblock.records import Floats, SignatureProfile, Timing
from pqcinblock.simulator.scenario import NodeSettings, Processor

DRAWS = 1 << 16


class VerificationTimes:
    """Sums of many verification times, each a window over one running sum of draws."""

    def __init__(self, timing: Timing, random: np.random.Generator) -> None:
        self._running_ms = np.concatenate([[0.0], np.cumsum(_draws_ms(timing, random))])

    def total_ms(self, counts: ArrayLike, starts: ArrayLike) -> Floats:
        """For each count, that many times summed. `starts`, from 0 to 1, place the windows."""
        length = self._running_ms.size - 1
        first = np.multiply(starts, length).astype(np.int64)
        laps, last = np.divmod(first + np.rint(counts).astype(np.int64), length)
        running_ms = self._running_ms
        totals_ms: Floats = laps * running_ms[-1] + running_ms[last] - running_ms[first]
        return totals_ms


def _draws_ms(timing: Timing, random: np.random.Generator) -> Floats:
    if timing.samples_ms is not None:
        # Whole copies, shuffled: every sample has its true share, even a rare slow one.
        return random.permutation(np.tile(timing.samples_ms, -(-DRAWS // timing.samples_ms.size)))
    if timing.std_ms <= 1e-9 * timing.mean_ms or timing.mean_ms == 0:
        return np.full(DRAWS, timing.mean_ms)
    # A gamma distribution has the given moments and, unlike a normal one, no negative times.
    draws = random.gamma((timing.mean_ms / timing.std_ms) ** 2, size=DRAWS) + 1e-300
    draws *= timing.mean_ms / draws.mean()
    return draws


def speedup(node: Processor, profile: SignatureProfile) -> float:
    """Of the node's threads over one thread."""
    measured = sorted(profile.speedup_by_threads.items())
    if node.measured_scaling and measured:
        threads, speedups = zip(*measured, strict=True)
        efficiency = np.interp(node.threads, threads, np.divide(speedups, threads))
        return node.threads * float(efficiency)
    return 1 + (node.threads - 1) * node.thread_efficiency


def slowness(node: NodeSettings, count: int, random: np.random.Generator) -> Floats:
    """Each node's processing time over the median node's."""
    return np.exp(node.speed_spread * random.standard_normal(count))
