"""Transactions that a few lines of TOML describe. docs/files.md lists the keys."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pqcinblock.core.counts import BitcoinCounts, Block, EthereumCounts
from pqcinblock.core.errors import InputError, did_you_mean, first_problem
from pqcinblock.inputs.blocks import bitcoin_wire as wire
from pqcinblock.inputs.blocks.bitcoin_json import ECDSA_WITNESS, SCHNORR_WITNESS
from pqcinblock.inputs.blocks.ethereum_blocks import least_gas
from pqcinblock.inputs.text import TomlFile

Count = Annotated[int, Field(ge=0, le=10**7)]
SEGWIT_OUTPUT = b"\x51\x20" + bytes(32)
USUAL_ECDSA_SIGNATURE = b"\x30\x45\x02\x21" + bytes(33) + ECDSA_WITNESS[0][36:]  # 72 B
# Measured: a plain transfer, and what each EIP-7702 authorisation adds.
TRANSFER_BYTES, SIGNATURE_BYTES, AUTHORISATION_BYTES = 114, 67, 92


class Described(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = ""


class BitcoinDescription(Described):
    inputs: int = Field(ge=1, le=25_000)
    outputs: int = Field(ge=1, le=100_000)
    type: Literal["p2tr", "p2wpkh", "p2wsh"] | None = None
    signatures: int = Field(default=1, ge=1, le=16)
    keys: int = Field(default=0, ge=0, le=16)
    same_key_inputs: Count = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.keys = self.keys or self.signatures
        self.type = self.type or ("p2wsh" if self.keys > 1 else "p2tr")
        if self.signatures > self.keys or (self.keys > 1 and self.type != "p2wsh"):
            raise ValueError('a multisig needs type = "p2wsh", and no more signatures than keys')
        if self.same_key_inputs >= self.inputs:
            raise ValueError("same_key_inputs counts the repeats, so it must be below inputs")
        return self

    def block(self, label: str) -> Block[BitcoinCounts]:
        """Built from stand-ins of the right shapes, so that it is reduced as a real one is."""
        key = ECDSA_WITNESS[1]
        script = bytes([0x50 + self.signatures]) + (b"\x21" + key) * self.keys
        script += bytes([0x50 + self.keys, 0xAE])
        witness = {
            "p2tr": SCHNORR_WITNESS,
            "p2wpkh": (USUAL_ECDSA_SIGNATURE, key),
            "p2wsh": (b"", *[USUAL_ECDSA_SIGNATURE] * self.signatures, script),
        }[self.type or "p2tr"]
        inputs = [b""] * self.inputs, [witness] * self.inputs
        tx = wire.reduce_tx(wire.RawTx(False, *inputs, [SEGWIT_OUTPUT] * self.outputs))
        first_repeat = self.inputs - self.same_key_inputs
        spends = (s._replace(repeats_key=int(i >= first_repeat)) for i, s in enumerate(tx.spends))
        return wire.loose(label, [tx._replace(spends=tuple(spends))])


class EthereumDescription(Described):
    gas_used: int = Field(ge=21_000, le=10**10)
    zero_bytes: Count = 0
    nonzero_bytes: Count = 0
    authorisations: int = Field(default=0, ge=0, le=10_000)
    moves_value: bool = False
    size_bytes: Count = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        least = least_gas(self.zero_bytes, self.nonzero_bytes, self.authorisations, has_floor=True)
        if self.gas_used < least:
            raise ValueError(f"gas_used must be at least {least:,} for that calldata")
        if 0 < self.size_bytes < self.zero_bytes + self.nonzero_bytes + self._signature_bytes:
            raise ValueError("size_bytes is too small for the calldata and the signatures")
        return self

    @property
    def _signature_bytes(self) -> int:
        return SIGNATURE_BYTES * (1 + self.authorisations)

    def block(self, label: str) -> Block[EthereumCounts]:
        usual_bytes = TRANSFER_BYTES + self.zero_bytes + self.nonzero_bytes
        size_bytes = self.size_bytes or usual_bytes + AUTHORISATION_BYTES * self.authorisations
        fields = self.model_dump(exclude={"name", "size_bytes"})
        tx = EthereumCounts(size_bytes=size_bytes, signature_bytes=self._signature_bytes, **fields)
        return Block("ethereum", label, size_bytes, [tx], is_loose=True)


KINDS: dict[str, type[BitcoinDescription | EthereumDescription]] = {
    "bitcoin": BitcoinDescription,
    "ethereum": EthereumDescription,
}


def read_described(path: Path) -> Iterator[Block[Any]]:
    file = TomlFile(path)
    entries, line = file.values.get("transaction", file.values), 0
    for entry in entries if isinstance(entries, list) else [entries]:
        line = file.line_of(r"^\s*\[+\s*transaction\s*\]", line)
        if not isinstance(entry, dict):
            raise InputError(f"{file.place_of('transaction')}: each is a [[transaction]] table")
        usual = "ethereum" if "gas_used" in entry else "bitcoin"
        if (kind := KINDS.get(str(entry.pop("chain", usual)).strip().casefold())) is None:
            raise InputError(f"{file.place_of('chain', line)}: chain must be {' or '.join(KINDS)}")
        if key := next((key for key in entry if key not in kind.model_fields), None):
            hint = did_you_mean(key, kind.model_fields)
            raise InputError(f"{file.place_of(key, line)}: unknown key {key!r}{hint}")
        try:
            described = kind(**entry)
        except ValidationError as error:
            key, cause = first_problem(error)
            raise InputError(f"{file.place_of(key, line)}: {f'{key} {cause}'.strip()}") from error
        yield described.block(described.name or path.name)
