"""The keys of Ethereum's `mainnet` scenario."""

from typing import ClassVar, Literal

from pydantic import Field

from pqcinblock.simulator.conditions import Conditions
from pqcinblock.simulator.scenario import (
    BlockCount,
    Count,
    Fraction,
    MainnetScenario,
    NodeSettings,
    NonNegative,
    Positive,
    Prerequisites,
    Section,
    Spread,
)
from pqcinblock.transactions import EthereumTx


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


class SignatureRules(Section):
    key: Literal["carried", "stored"]
    store: Literal["code", "slots", "eip-8164"]
    first_use: Literal["new-accounts", "every-sender"]
    bytes: Literal["calldata", "eip-8141", "free"]
    verify_gas: Literal[
        "auto",
        "ecrecover",
        "rate",
        "evm",
        "eip-8051",
        "eip-8052",
        "eip-8355",
        "eip-8164",
        "eip-7619",
    ]
    mgas_per_s: Positive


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
    }

    @property
    def capacity_keys(self) -> tuple[str, ...]:
        return ("block.gas_limit",)


EthereumConditions = Conditions[EthereumScenario, EthereumTx]
