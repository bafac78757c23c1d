"""An execution payload, bare or inside a beacon block or an engine's answer."""

from pqcinblock.chains.ethereum.transactions import parse
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.blocks.ethereum_blocks import Entry, PartialBlock, refuse_state_gas, total_in
from pqcinblock.inputs.blocks.records import Fields, hex_data, quantity

WRAPPERS = ("data", "message", "body", "execution_payload", "executionPayload")


def recognises(record: Fields) -> bool:
    payload = _unwrapped(record)
    number = payload.get("blockNumber", payload.get("block_number"))
    return number is not None and "transactions" in payload


def read(record: Fields, place: str, reader: BlockReader) -> None:
    payload = _unwrapped(record)
    refuse_state_gas(bool(payload.get("blockAccessList", payload.get("block_access_list"))))
    is_from_engine = "blockNumber" in payload  # A beacon node writes its names in snake case.
    number = quantity(payload, "blockNumber" if is_from_engine else "block_number")
    gas_used = total_in(payload, "gasUsed" if is_from_engine else "gas_used")
    entries = [Entry(parse(hex_data(raw))) for raw in payload["transactions"]]
    reader.ethereum.add_block(PartialBlock(number, place, reader.source, entries, gas_used))


def _unwrapped(record: Fields) -> Fields:
    for name in WRAPPERS:
        if isinstance(record.get(name), dict):
            record = record[name]
    return record
