"""The parts of a scenario that several models share. The values live in datasets/scenarios."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pqcinblock.limits import MAX_BLOCKS, MAX_NODES, MAX_REPLICATIONS, MAX_THREADS

Chain = Literal["bitcoin", "ethereum"]
Positive = Annotated[float, Field(ge=1e-6, le=1e12)]
NonNegative = Annotated[float, Field(ge=0, le=1e12)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Spread = Annotated[float, Field(ge=0, le=5)]
Count = Annotated[int, Field(ge=0, le=10**12)]
BlockCount = Annotated[int, Field(ge=0, le=MAX_BLOCKS)]
Shares = Annotated[tuple[Positive, ...], Field(min_length=1, max_length=1000)]
HOURS_PER_YEAR = 365 * 24
SECONDS_PER_YEAR = HOURS_PER_YEAR * 3600


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Scenario(Section):
    name: str
    chain: Chain
    model: Literal["paper", "mainnet"]
    replications: int = Field(ge=1, le=MAX_REPLICATIONS)
    caveat: str = ""


class NodeSettings(Section):
    threads: int = Field(ge=1, le=MAX_THREADS)
    thread_efficiency: Fraction
    measured_scaling: bool
    speed: Positive
    speed_spread: Spread


class NetworkSettings(Section):
    nodes: int = Field(ge=2, le=MAX_NODES)
    peers: int = Field(ge=1, le=64)
    latency_factor: NonNegative
    bandwidth_factor: Positive
    region_shares: Shares
    download_mbit_s: tuple[Positive, ...]
    upload_mbit_s: tuple[Positive, ...]
    latency_ms: tuple[tuple[NonNegative, ...], ...]

    @model_validator(mode="after")
    def _one_figure_for_each_region(self) -> Self:
        rows = (self.download_mbit_s, self.upload_mbit_s, self.latency_ms, *self.latency_ms)
        if any(len(row) != len(self.region_shares) for row in rows):
            raise ValueError("needs bandwidths and latencies for each of its region_shares")
        return self


class WorkloadSettings(Section):
    blocks: tuple[str, ...]


class MainnetScenario(Scenario):
    blocks: int = Field(ge=1, le=MAX_BLOCKS)
    adoption: Fraction
    hybrid: bool
    network: NetworkSettings
    node: NodeSettings
    workload: WorkloadSettings
