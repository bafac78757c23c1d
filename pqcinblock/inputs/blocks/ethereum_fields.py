"""An Ethereum transaction from the fields that a node's JSON gives it."""

import re
from typing import Any

from pqcinblock.chains.ethereum import transactions
from pqcinblock.chains.ethereum.transactions import Access, Authorisation, Transaction
from pqcinblock.inputs.blocks.ethereum_blocks import Entry, total_in
from pqcinblock.inputs.blocks.records import Fields, hex_data, quantity, truth

VIEM_TYPES = {"legacy": 0, "eip2930": 1, "eip1559": 2, "eip4844": 3, "eip7702": 4}
# A transaction's integers: what a node calls each, and what stands in if it may be absent.
QUANTITIES = {
    "chain_id": ("chainId", 1),
    "nonce": ("nonce", None),
    "gas_price": ("gasPrice", None),
    "max_priority_fee_per_gas": ("maxPriorityFeePerGas", None),
    "max_fee_per_gas": ("maxFeePerGas", None),
    "gas_limit": ("gas", None),
    "value": ("value", None),
    "max_fee_per_blob_gas": ("maxFeePerBlobGas", 0),
}
# What stands in where an export gives none. Such a signature takes the usual 67 B.
USUAL_SIGNATURE = {"v": 0, "r": 1 << 255, "s": 1 << 255}
USUAL_AUTHORISATION = {"chainId": 1, "nonce": 0, "address": "00" * 20}


def entry_of(fields: Fields) -> Entry:
    tx = _transaction(fields)
    return Entry(
        tx,
        hash=str(fields.get("hash") or "").casefold(),
        sender=hex_data(fields.get("from")),
        gas_used=total_in(fields, "gasUsed"),
        lacks_signature="r" not in fields,
        lacks_authorisations=bool(tx.authorisations) and not fields.get("authorizationList"),
    )


def _transaction(fields: Fields) -> Transaction:
    """Only the fields of its type are read: exports fill the others with anything."""
    is_named = fields.get("type") in VIEM_TYPES
    tx_type = VIEM_TYPES[fields["type"]] if is_named else quantity(fields, "type", 0)
    transactions.check_type(tx_type)
    layout = transactions.LAYOUTS[tx_type]
    own: dict[str, Any] = {"to": hex_data(fields.get("to")), "calldata": hex_data(fields["input"])}
    own |= {name: quantity(fields, *QUANTITIES[name]) for name in layout if name in QUANTITIES}
    own |= _signature(fields, is_legacy=tx_type == transactions.LEGACY_TYPE)
    if "access_list" in layout:
        own["access_list"] = tuple(map(_access, fields.get("accessList") or []))
    if "blob_hashes" in layout:
        own["blob_hashes"] = tuple(map(hex_data, fields.get("blobVersionedHashes") or []))
    if "authorisations" in layout:
        authorisations = fields.get("authorizationList") or [USUAL_AUTHORISATION]
        own["authorisations"] = tuple(map(_authorisation, authorisations))
    return Transaction(tx_type, **own)


def _access(fields: Fields) -> Access:
    return Access(hex_data(fields["address"]), tuple(map(hex_data, fields["storageKeys"])))


def _authorisation(fields: Fields) -> Authorisation:
    chain_id, nonce = quantity(fields, "chainId"), quantity(fields, "nonce")
    return Authorisation(chain_id, hex_data(fields["address"]), nonce, **_signature(fields))


def _signature(fields: Fields, is_legacy: bool = False) -> dict[str, int]:
    if "r" not in fields:
        return USUAL_SIGNATURE
    if str(fields.get("v")).casefold() in ("true", "false"):  # cryo keeps only the parity.
        v = truth(fields, "v") + (35 + 2 * quantity(fields, "chainId", 1) if is_legacy else 0)
    else:
        v = quantity(fields, "v") if is_legacy else _parity(fields)
    return {"v": v, "r": _half(fields, "r"), "s": _half(fields, "s")}


def _parity(fields: Fields) -> int:
    """Some tools give it as a legacy v: 27 or 28, 37 or 38."""
    v = quantity(fields, "yParity", quantity(fields, "v", 0))
    return v if v < 27 else (v - 27) % 2


def _half(fields: Fields, name: str) -> int:
    """web3.py may write a signature's halves in hex without 0x."""
    value = fields[name]
    is_bare_hex = isinstance(value, str) and re.fullmatch(r"[0-9a-fA-F]{1,64}", value)
    return int(value, 16) if is_bare_hex else quantity(fields, name)
