"""Turns each tool's way of writing Ethereum's blocks and transactions into a node's JSON."""

import re
from collections.abc import Iterator
from typing import Any

from pqcinblock.inputs.blocks.ethereum_rlp import Fields, data

VIEM_TYPES = {"legacy": 0, "eip2930": 1, "eip1559": 2, "eip4844": 3, "eip7702": 4}
# The columns of ethereum-etl and of cryo.
TABLE_NAMES = {
    "from_address": "from",
    "to_address": "to",
    "gas_price": "gasPrice",
    "max_fee_per_gas": "maxFeePerGas",
    "max_priority_fee_per_gas": "maxPriorityFeePerGas",
    "max_fee_per_blob_gas": "maxFeePerBlobGas",
    "transaction_type": "type",
    "receipt_gas_used": "gasUsed",
    "gas_used": "gasUsed",
    "gas_limit": "gas",
    "transaction_hash": "hash",
    "value_string": "value",
    "chain_id": "chainId",
} | {name: name for name in ("hash", "nonce", "value", "gas", "input", "r", "s", "v")}
_DYNAMIC_FEE = (
    *("chainId", "nonce", "maxPriorityFeePerGas", "maxFeePerGas"),
    *("gas", "to", "value", "input", "accessList"),
)
# Each type's fields before its signature: EIP-155, 2930, 1559, 4844 and 7702.
LAYOUTS = {
    0: ("nonce", "gasPrice", "gas", "to", "value", "input"),
    1: ("chainId", "nonce", "gasPrice", "gas", "to", "value", "input", "accessList"),
    2: _DYNAMIC_FEE,
    3: (*_DYNAMIC_FEE, "maxFeePerBlobGas", "blobVersionedHashes"),
    4: (*_DYNAMIC_FEE, "authorizationList"),
}
AUTHORISATION = ("chainId", "address", "nonce", "v", "r", "s")
# Places in a header, and the count of its fields from Pectra on.
NUMBER_FIELD, GAS_USED_FIELD, PECTRA_FIELDS = 8, 10, 21
LIST_PREFIX, LONG_LIST_PREFIX = 0xC0, 0xF7


def as_node_tx(tx: Fields) -> Fields:
    """viem names the type, and web3.py may write a signature's halves without 0x."""
    fixed = dict(tx)
    if isinstance(tx.get("type"), str) and tx["type"] in VIEM_TYPES:
        fixed["type"] = VIEM_TYPES[tx["type"]]
    for name in ("r", "s"):
        if isinstance(tx.get(name), str) and re.fullmatch(r"[0-9a-fA-F]{1,64}", tx[name]):
            fixed[name] = f"0x{tx[name]}"
    if tx.get("authorizationList"):
        fixed["authorizationList"] = list(map(as_node_tx, tx["authorizationList"]))
    return fixed


def from_table(row: Fields) -> Fields:
    given = {
        ours: row[name] for name, ours in TABLE_NAMES.items() if row.get(name) not in (None, "")
    }
    return {"input": ""} | given


def _as_hex(item: Any) -> Any:
    return list(map(_as_hex, item)) if isinstance(item, list) else f"0x{item.hex()}"


def _named(names: tuple[str, ...], items: list[Any]) -> dict[str, Any]:
    if not isinstance(items, list) or len(items) != len(names):
        raise ValueError(f"an RLP list does not have the {len(names)} fields of its kind")
    named = dict(zip(names, items, strict=True))
    is_data = ("to", "input", "address")
    return {n: "0x0" if v == "0x" and n not in is_data else v for n, v in named.items()}


def _decoded(encoded: bytes) -> Any:
    import rlp  # Slow to import.

    try:
        return rlp.decode(encoded)
    except (rlp.RLPException, RecursionError) as error:
        raise ValueError(f"not valid RLP, or cut short ({error})") from error


def _tx_of(item: bytes | list[Any]) -> Fields:
    """A list is a legacy transaction, and bytes are a typed one."""
    tx_type, fields = (0, item) if isinstance(item, list) else (item[0], _decoded(item[1:]))
    if tx_type not in LAYOUTS:
        raise ValueError(f"type {tx_type} is not an Ethereum mainnet transaction type")
    if tx_type == 3 and isinstance(fields[0], list):  # As a wallet sends it, with its blobs.
        fields = fields[0]
    tx = _named((*LAYOUTS[tx_type], "v", "r", "s"), _as_hex(fields))
    tx["accessList"] = [{"address": a, "storageKeys": keys} for a, keys in tx.get("accessList", [])]
    tx["authorizationList"] = [_named(AUTHORISATION, a) for a in tx.get("authorizationList", [])]
    return tx | {"type": tx_type}


def from_raw_tx(text: str) -> Fields:
    encoded = data(text)
    return _tx_of(_decoded(encoded) if encoded[0] >= LIST_PREFIX else encoded)


def _end_of_item(content: bytes, start: int) -> int | None:
    """Of a block, or of a transaction with or without its type byte."""
    start += content[start] in LAYOUTS and content[start] > 0
    if start >= len(content) or content[start] <= LONG_LIST_PREFIX:  # None is that short.
        return None
    body = start + 1 + content[start] - LONG_LIST_PREFIX
    return body + int.from_bytes(content[start + 1 : body])


def is_rlp(content: bytes) -> bool:
    """Whether it is such items end to end. One that is cut short shows by its nested header."""
    at: int | None = 0
    while at is not None and at < len(content):
        at = _end_of_item(content, at)
    has_header = (
        content[0] > LONG_LIST_PREFIX and b"\xa0" in content[6:8] and b"\xf9" in content[3:5]
    )
    return at == len(content) or has_header


def from_rlp(content: bytes) -> Iterator[Fields]:
    """Each block, with its `transactions`, or each transaction."""
    start = 0
    while start < len(content):
        encoded = content[start : _end_of_item(content, start)]
        start += len(encoded)
        item = _decoded(encoded) if encoded[0] >= LIST_PREFIX else encoded
        if isinstance(item, bytes) or isinstance(item[0], bytes):
            yield _tx_of(item)
            continue
        header = item[0]
        block = {
            "number": int.from_bytes(header[NUMBER_FIELD]),
            "gasUsed": int.from_bytes(header[GAS_USED_FIELD]),
            "size": len(encoded),
            "transactions": list(map(_tx_of, item[1])),
        }
        yield block | ({"requestsHash": ""} if len(header) >= PECTRA_FIELDS else {})


def payload_in(item: Fields) -> Fields | None:
    """The block in an execution payload, bare or inside a beacon block or an engine's answer."""
    for name in ("data", "message", "body", "execution_payload", "executionPayload"):
        if isinstance(item.get(name), dict):
            item = item[name]
    number = item.get("blockNumber", item.get("block_number"))
    if number is None or "transactions" not in item:
        return None
    gas_used = item["gasUsed"] if "gasUsed" in item else item["gas_used"]
    txs = list(map(from_raw_tx, item["transactions"]))
    return {"number": number, "gasUsed": gas_used, "transactions": txs}
