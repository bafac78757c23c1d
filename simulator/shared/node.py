"""How long a node takes over a block's signatures."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pqcinblock.chains.scenario import NodeSettings, Processor
from pqcinblock.core.records import Floats, SignatureProfile, Timing

DRAWS = 1 << 16


class VerificationTimes:
    """Sums of many verification times, each a window over one running sum of draws."""

    def __init__(self, timing: Timing, entropy: tuple[int, ...]) -> None:
        if timing.samples_ms is None:
            self._running_ms = _from_moments(timing.mean_ms, timing.std_ms, entropy)
        else:
            self._running_ms = _from_samples(timing.samples_ms, entropy)

    def total_ms(self, counts: ArrayLike, starts: ArrayLike) -> Floats:
        """For each count, that many times summed. `starts`, from 0 to 1, place the windows."""
        length = self._running_ms.size - 1
        first = np.multiply(starts, length).astype(np.int64)
        laps, last = np.divmod(first + np.rint(counts).astype(np.int64), length)
        running_ms = self._running_ms
        totals_ms: Floats = laps * running_ms[-1] + running_ms[last] - running_ms[first]
        return totals_ms


def _running_sum(draws: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(draws)])


def _from_samples(samples_ms: Floats, entropy: tuple[int, ...]) -> Floats:
    """Whole copies, shuffled: every sample has its true share, even a rare slow one."""
    copies = np.tile(samples_ms, -(-DRAWS // samples_ms.size))
    return _running_sum(np.random.default_rng(entropy).permutation(copies))


@lru_cache(maxsize=64)
def _from_moments(mean_ms: float, std_ms: float, entropy: tuple[int, ...]) -> Floats:
    """A gamma distribution has the given moments and, unlike a normal one, no negative times."""
    if std_ms <= 1e-9 * mean_ms or mean_ms == 0:
        return _running_sum(np.full(DRAWS, mean_ms))
    draws = np.random.default_rng(entropy).gamma((mean_ms / std_ms) ** 2, size=DRAWS) + 1e-300
    return _running_sum(draws * (mean_ms / draws.mean()))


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
