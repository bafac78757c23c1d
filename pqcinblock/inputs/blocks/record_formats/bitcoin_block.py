"""Bitcoin Core's `getblock`."""

from pqcinblock.chains.bitcoin.transactions import parse
from pqcinblock.inputs.blocks.bitcoin_blocks import block_of
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.blocks.records import Fields, located


def recognises(record: Fields) -> bool:
    return isinstance(record.get("tx"), list)


def read(record: Fields, place: str, reader: BlockReader) -> None:
    txs = []
    for index, entry in enumerate(record["tx"]):
        if not isinstance(entry, dict) or "hex" not in entry:
            raise ValueError(f"transaction {index} has no hex; use `getblock HASH 2`")
        with located(f"{place}, transaction {index}"):
            txs.append(parse(bytes.fromhex(entry["hex"])))
    if not txs or record.get("nTx", len(txs)) != len(txs):
        raise ValueError(f"'tx' lists {len(txs)} transactions, which is not the block's")
    label = str(record.get("height", record.get("hash", place)))
    reader.add_blocks([block_of(label, txs, is_loose=False)])
