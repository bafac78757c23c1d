"""The keys of the `paper` scenarios."""

from typing import Self

from pydantic import Field, model_validator

from pqcinblock.chains.scenario import Count, NonNegative, Positive, Scenario, Section, Shares
from pqcinblock.core.limits import MAX_BLOCKS, MAX_TX_PER_BLOCK


class Mining(Section):
    shares: Shares
    interval_s: Positive
    delay_s: NonNegative


class PaperScenario(Scenario):
    duration_s: Positive
    simulation_scenario: int = Field(ge=1, le=3)
    mining: Mining

    @model_validator(mode="after")
    def _not_too_long(self) -> Self:
        if self.duration_s / self.mining.interval_s > MAX_BLOCKS:
            raise ValueError(f"duration_s would hold more than the limit of {MAX_BLOCKS} blocks")
        return self


class Pool(Section):
    pool_txs: int = Field(ge=1, le=MAX_TX_PER_BLOCK)


class SizedPool(Pool):
    tx_bytes: Positive


class SizeLimit(Section):
    size_bytes: Positive


class GasLimit(Section):
    gas_limit: int = Field(ge=21_000, le=10**12)
    max_uncles: Count
    uncle_generations: Count


class PaperBitcoinScenario(PaperScenario):
    block: SizeLimit
    workload: SizedPool


class PaperEthereumScenario(PaperScenario):
    block: GasLimit
    workload: Pool
