"""Files that are known only to say how to convert them."""

import re

from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.input_file import InputFile

# How such a file begins, and what to do about it.
REMEDIES = {
    rb"e2\x00{6}": "an era archive; export its blocks with `geth export`",
    rb"\xff\x06\x00\x00sNaPpY|\x64\x00\x00\x00": "a beacon block in SSZ; ask the node for JSON",
    rb"\x28\xb5\x2f\xfd|\xfd7zXZ|BZh[1-9]1AY": "compressed, but not with gzip; unpack it",
    rb"SQLite format 3": "a database; export its transactions as CSV",
    rb"(?s)\s*baseFeePerGas +\d.*parentHash": "the text of `cast block`; add --full --json",
}


def recognises(file: InputFile) -> bool:
    return bool(_remedy(file))


def read(file: InputFile, reader: BlockReader) -> None:
    raise file.error(f"this is {_remedy(file)}")


def _remedy(file: InputFile) -> str:
    return next((REMEDIES[start] for start in REMEDIES if re.match(start, file.data[:4096])), "")
