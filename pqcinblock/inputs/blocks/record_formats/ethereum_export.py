"""The rows of ethereum-etl and of cryo: transactions, receipts and blocks."""

from pqcinblock.core.limits import MAX_SIZE_BYTES
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.blocks.ethereum_blocks import PartialBlock, Totals, total_in
from pqcinblock.inputs.blocks.ethereum_fields import entry_of
from pqcinblock.inputs.blocks.records import Fields, quantity
from pqcinblock.inputs.discovery import Evidence

EVIDENCE = Evidence.COLUMNS
TRANSACTION = {"block_number", "from_address", "nonce"}
RECEIPT = {"transaction_hash", "gas_used"}
ETL_BLOCK = {"number", "gas_used"}
CRYO_BLOCK = {"block_number", "gas_used", "block_hash", "timestamp"}
# A transaction's columns, and what a node calls them.
NODE_NAMES = {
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


def recognises(record: Fields) -> bool:
    is_row = any(record.keys() >= kind for kind in (TRANSACTION, RECEIPT, ETL_BLOCK, CRYO_BLOCK))
    return is_row and not isinstance(record.get("transactions"), list)


def read(record: Fields, place: str, reader: BlockReader) -> None:
    if record.keys() >= TRANSACTION:
        fields = {"input": "" if "input" in record else _calldata_like(record)}
        for column, name in NODE_NAMES.items():
            if record.get(column) not in (None, ""):
                fields[name] = record[column]
        block = PartialBlock(quantity(record, "block_number"), place, reader.source)
        reader.ethereum.add_transaction(entry_of(fields), block)
    elif record.keys() >= RECEIPT:
        reader.ethereum.add_receipt(record["transaction_hash"], record, "gas_used")
    else:
        number = quantity(record, "number" if "number" in record else "block_number")
        totals = (total_in(record, name) for name in ("gas_used", "size", "transaction_count"))
        reader.ethereum.totals[number] = Totals(*totals)


def _calldata_like(record: Fields) -> str:
    """cryo can give the counts of its bytes in its place, and those decide its cost."""
    if "n_input_zero_bytes" not in record:
        raise KeyError("input")
    zeros, others = (quantity(record, f"n_input_{kind}_bytes") for kind in ("zero", "nonzero"))
    if zeros + others > MAX_SIZE_BYTES:
        raise ValueError(f"its input is above the limit of {MAX_SIZE_BYTES} bytes")
    return "00" * zeros + "ff" * others
