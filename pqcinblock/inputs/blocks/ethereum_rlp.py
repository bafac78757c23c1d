"""Lengths of RLP encodings (Yellow Paper, appendix B), from a node's JSON fields."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from pqcinblock.core.errors import shorten

USUAL_SIGNATURE_BYTES = 67
MAX_QUANTITY = 1 << 256
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,\s]\d{3})+")
_DYNAMIC_FEE = ("chainId", "nonce", "maxPriorityFeePerGas", "maxFeePerGas", "gas", "value")
# Each transaction type's integer fields: EIP-155, 2930, 1559, 4844 and 7702.
QUANTITIES = {
    0: ("nonce", "gasPrice", "gas", "value"),
    1: ("chainId", "nonce", "gasPrice", "gas", "value"),
    2: _DYNAMIC_FEE,
    3: (*_DYNAMIC_FEE, "maxFeePerBlobGas"),
    4: _DYNAMIC_FEE,
}
HEADER_QUANTITIES = (
    *("difficulty", "number", "gasLimit", "gasUsed", "timestamp"),
    *("baseFeePerGas", "blobGasUsed", "excessBlobGas"),
)
HEADER_STRINGS = (
    *("parentHash", "sha3Uncles", "miner", "stateRoot", "transactionsRoot", "receiptsRoot"),
    *("logsBloom", "extraData", "mixHash", "nonce"),
    *("withdrawalsRoot", "parentBeaconBlockRoot", "requestsHash"),
)
Fields = Mapping[str, Any]


def quantity(fields: Fields, name: str) -> int:
    """A hexadecimal or decimal integer; spreadsheets also write 7.4E+18 and 21000,0."""
    value = fields[name]
    try:
        text = str(value).strip().casefold()
        if GROUPED.fullmatch(text):  # A whole number has no decimals, so these are thousands.
            text = re.sub(r"\D", "", text)
        number = Decimal(int(text, 16) if text.startswith("0x") else text.replace(",", "."))
        if 0 <= number < MAX_QUANTITY and number == int(number):
            return int(number)
    except (ValueError, InvalidOperation):
        pass
    raise ValueError(f"{name} is not a whole number of 0 or more: {shorten(value)}")


def data(value: object) -> bytes:
    try:
        return bytes.fromhex(str(value or "").strip().casefold().removeprefix("0x"))
    except ValueError:
        raise ValueError(f"{shorten(value)} is not hexadecimal data") from None


def wrapped(payload_bytes: int) -> int:
    """A list, or a string of two bytes or more."""
    length_of_length = (payload_bytes.bit_length() + 7) // 8 if payload_bytes > 55 else 0
    return 1 + length_of_length + payload_bytes


def string(value: object) -> int:
    raw = data(value)
    return 1 if len(raw) == 1 and raw[0] < 0x80 else wrapped(len(raw))


def integers(fields: Fields, names: Iterable[str]) -> int:
    values = (quantity(fields, name) for name in names)
    return sum(1 if value < 0x80 else wrapped((value.bit_length() + 7) // 8) for value in values)


def _strings(values: Iterable[object]) -> int:
    return wrapped(sum(map(string, values)))


def signature_bytes(signed: Fields, is_legacy: bool = False) -> int:
    if "r" not in signed:
        return USUAL_SIGNATURE_BYTES
    return integers(signed, ("r", "s")) + (integers(signed, ["v"]) if is_legacy else 1)


def tx_bytes(tx: Fields, tx_type: int) -> int:
    """With the type byte, and without blob contents."""
    if tx_type not in QUANTITIES:
        raise ValueError(f"type {tx_type} is not an Ethereum mainnet transaction type")
    payload = integers({"chainId": 1, "maxFeePerBlobGas": 0, **tx}, QUANTITIES[tx_type])
    payload += string(tx.get("to")) + string(tx["input"]) + signature_bytes(tx, tx_type == 0)
    if tx_type == 0:
        return wrapped(payload)
    accesses = tx.get("accessList") or []
    payload += wrapped(
        sum(wrapped(string(a["address"]) + _strings(a["storageKeys"])) for a in accesses)
    )
    if tx_type == 3:
        payload += _strings(tx.get("blobVersionedHashes") or [])
    if tx_type == 4:
        payload += wrapped(sum(map(_authorisation_bytes, tx.get("authorizationList") or [])))
    return 1 + wrapped(payload)


def _authorisation_bytes(entry: Fields) -> int:
    fields = integers(entry, ("chainId", "nonce")) + string(entry["address"])
    return wrapped(fields + signature_bytes(entry))


def block_bytes(block: Fields, body_bytes: int) -> int:
    """The block around a transaction list whose payload has `body_bytes`."""
    header = integers(block, [name for name in HEADER_QUANTITIES if block.get(name) is not None])
    header += sum(string(block[name]) for name in HEADER_STRINGS if block.get(name) is not None)
    payload = wrapped(header) + wrapped(body_bytes) + wrapped(0)
    if block.get("withdrawals") is not None:
        names = ("index", "validatorIndex", "amount")
        entries = (wrapped(integers(w, names) + string(w["address"])) for w in block["withdrawals"])
        payload += wrapped(sum(entries))
    return wrapped(payload)
