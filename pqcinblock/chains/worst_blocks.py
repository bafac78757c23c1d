"""How long an attacker can make one check take, and so a block that is full of checks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from pqcinblock.chains.figures import Row
from pqcinblock.chains.scenario import MainnetScenario
from pqcinblock.chains.signers import speedup
from pqcinblock.core.records import Scheme, SignatureProfile
from pqcinblock.datasets.hash_based import worst_factor_of

# Further out, the samples show interrupts rather than the scheme.
SLOW_PERCENTILE = 95


class WorstTime(NamedTuple):
    check_ms: float
    basis: str


def worst_time(profile: SignatureProfile) -> WorstTime:
    timing, basis = profile.verify, f"{SLOW_PERCENTILE}th percentile"
    if timing.samples_ms is not None:
        slow_ms = float(np.percentile(timing.samples_ms, SLOW_PERCENTILE))
    elif timing.std_ms > 1e-9 * timing.mean_ms > 0:  # Gamma-distributed, as the simulation draws.
        shape = (timing.mean_ms / timing.std_ms) ** 2
        scale_ms = timing.mean_ms / shape
        slow_ms = float(scipy.stats.gamma.ppf(SLOW_PERCENTILE / 100, shape, scale=scale_ms))
    else:
        slow_ms, basis = timing.mean_ms, "mean"
    slow_ms = max(slow_ms, timing.mean_ms)
    factor = worst_factor_of(profile) or 1
    if factor > 1:
        return WorstTime(factor * slow_ms, f"{basis} × {factor:.2f} for the longest hash chains")
    return WorstTime(slow_ms, basis)


def slowest_of(profiles: Iterable[SignatureProfile]) -> Scheme:
    return max(profiles, key=lambda profile: worst_time(profile).check_ms, default=None)


class WorstBlock(NamedTuple):
    """Its fields are columns of `worst-case.csv`."""

    checks: int
    size_bytes: int
    check_ms: float
    time_basis: str
    verify_ms: float
    validation_ms: float
    charge: int | None = None
    """What one check costs, in `charge_unit`."""
    charge_unit: str | None = None
    parity_charge: int | None = None
    """The charge at which the block would be no slower than today's."""
    parity_charge_at_mean: int | None = None
    size_of_zeros_bytes: int | None = None

    def as_row(self, filled_with: str, fallback: str) -> Row:
        cells = {name: cell for name, cell in self._asdict().items() if cell is not None}
        return cells | {"filled_with": filled_with, "fallback": fallback}


class WorstBlocks(NamedTuple):
    most_checks: WorstBlock
    most_bytes: WorstBlock


@dataclass(frozen=True)
class Attack:
    """Gives the time of a block that a design says an attacker can pack."""

    scenario: MainnetScenario
    profile: SignatureProfile
    today: SignatureProfile

    @cached_property
    def _time(self) -> WorstTime:
        return worst_time(self.profile)

    def block(self, checks: int, size_bytes: int, most_threads: float = math.inf) -> WorstBlock:
        node, verify_ms = self.scenario.node, checks * self._time.check_ms
        validation_ms = verify_ms / min(most_threads, speedup(node, self.profile)) / node.speed
        return WorstBlock(checks, size_bytes, *self._time, verify_ms, validation_ms)

    def proven_block(self, checks: int, size_bytes: int) -> WorstBlock:
        """A node checks one proof, on one thread, however many signatures it stands for."""
        proof_ms = self.scenario.aggregation.verify_ms
        validation_ms = proof_ms / self.scenario.node.speed
        return WorstBlock(
            checks, size_bytes, proof_ms, "the block's proof", proof_ms, validation_ms
        )

    def parity_charges(self, todays_charge: float) -> tuple[int, int]:
        """Today's charge, scaled by the slow times and by the mean times."""

        def scaled(own_ms: float, today_ms: float) -> int:
            # Rounding first keeps 50.0000000001 from becoming 51.
            return math.ceil(round(todays_charge * own_ms / max(today_ms, 1e-9), 9))

        return (
            scaled(self._time.check_ms, worst_time(self.today).check_ms),
            scaled(self.profile.verify.mean_ms, self.today.verify.mean_ms),
        )
