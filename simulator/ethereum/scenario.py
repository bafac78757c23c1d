"""The keys of Ethereum's `mainnet` scenario."""

import contextlib
from typing import Annotated, ClassVar, Literal

from pydantic import Field, field_validator

from pqcinblock.chains.conditions import Conditions
from pqcinblock.chains.scenario import (
    BlockCount,
    Count,
    Fraction,
    MainnetScenario,
    Names,
    NodeSettings,
    NonNegative,
    Positive,
    Prerequisites,
    Section,
    Spread,
    WorkloadSettings,
)
from pqcinblock.core.counts import EthereumCounts


class BlockRules(Section):
    gas_limit: int = Field(ge=100_000, le=10**10)
    max_bytes: int = Field(ge=10_000, le=10**12)
    max_tx_gas: int = Field(ge=21_000, le=10**12)
    max_code_bytes: Count
    consensus_bytes: Count
    access_list_bytes: Count


class GasRules(Section):
    base: int = Field(ge=5000, le=10**9)
    value_transfer: Count
    floor_zero_byte: Count
    floor_nonzero_byte: Count
    create: Count
    create_state: Count
    code_byte: Count
    new_slot: Count
    new_slot_state: Count
    cold_slot: Count
    cold_account: Count
    meters_state: bool


PRICE_SOURCES = (
    *("auto", "ecrecover", "rate", "evm"),
    *("eip-8051", "eip-8052", "eip-8355", "eip-8164", "eip-7619"),
)


class SignatureRules(Section):
    key: Literal["carried", "stored", "recovered"]
    store: Literal["code", "slots", "eip-8164"]
    first_use: Literal["new-accounts", "every-sender"]
    bytes: Literal["calldata", "eip-8141", "free"]
    verify_gas: int | str
    verify_gas_for: Names
    mgas_per_s: Positive

    @field_validator("verify_gas", mode="before")
    @classmethod
    def _is_a_source_or_gas(cls, value: object) -> object:
        if value in PRICE_SOURCES:
            return value
        with contextlib.suppress(ValueError, OverflowError):
            if 0 <= (gas := float(str(value))) == int(gas) <= 10**12:
                return int(gas)
        raise ValueError(f"should be a whole number of gas, or one of {', '.join(PRICE_SOURCES)}")


class Workload(WorkloadSettings):
    table: Literal["recent", "2024-2026"]


class Demand(Section):
    tx_per_s: Positive
    base_fee_wei: int = Field(ge=1000, le=10**15)
    elasticity: float = Field(ge=0.1, le=4)
    warm_up_blocks: BlockCount


class Slot(Section):
    seconds: Positive
    deadline_s: Positive
    validation_before_deadline: bool
    release_s: NonNegative
    release_spread: Spread
    offline_rate: Fraction
    fork_choice: Literal["block", "payload"]
    reorg_below_votes: Fraction


class Node(NodeSettings):
    execution_mgas_per_s: Positive


class Gossip(Section):
    proposers: int = Field(ge=1, le=1000)
    compression: float = Field(ge=1, le=1000)
    home_share: Fraction
    home_download_mbit_s: Positive
    home_upload_mbit_s: Positive
    home_lag_s: NonNegative
    home_spread: Spread
    duplicates: Annotated[tuple[NonNegative, ...], Field(min_length=1, max_length=64)]
    duplicates_from_bytes: Positive
    measured_up_to_bytes: Count


class Validators(Section):
    votes_per_slot: Count
    subnets: int = Field(ge=1, le=10**6)
    proof_bytes: Count
    proofs_per_block: Count


class EthereumScenario(MainnetScenario):
    block: BlockRules
    gas: GasRules
    signature: SignatureRules
    workload: Workload
    demand: Demand
    slot: Slot
    node: Node
    gossip: Gossip
    validators: Validators
    prerequisites: ClassVar[Prerequisites] = {
        "signature.key": (
            ("stored",),
            (
                "signature.store",
                "signature.first_use",
                "gas.c*",
                "gas.new_slot*",
                "gas.meters_state",
            ),
        ),
        "aggregation.mode": (("block-proof",), ("aggregation.p*", "aggregation.verify_ms")),
        "workload.blocks": (([],), ("workload.table",)),
    }

    @property
    def named_schemes(self) -> dict[str, tuple[str, ...]]:
        return super().named_schemes | {"signature.verify_gas_for": self.signature.verify_gas_for}

    def why_idle(self, key: str) -> str:
        if key.startswith("signature.") and self.aggregation.is_on:
            return "EIP-8288 sets the price of a proven signature"
        return super().why_idle(key)

    @property
    def capacity_keys(self) -> tuple[str, ...]:
        return ("block.gas_limit",)


EthereumConditions = Conditions[EthereumScenario, EthereumCounts]
