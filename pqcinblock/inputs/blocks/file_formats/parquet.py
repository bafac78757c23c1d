"""Parquet, whose rows are records."""

import io

from pqcinblock.core.errors import shorten
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.input_file import InputFile


def recognises(file: InputFile) -> bool:
    return file.data.startswith(b"PAR1")


def read(file: InputFile, reader: BlockReader) -> None:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        remedy = "install pqcinblock with its [parquet] extra"
        raise file.error(f"reading Parquet needs PyArrow; {remedy}") from None
    try:
        rows = parquet.read_table(io.BytesIO(file.data)).to_pylist()
    except (ArrowException, OSError) as error:
        raise file.error(f"not a readable Parquet file ({shorten(error)})") from error
    for number, row in enumerate(rows, 1):
        as_hex = {name: f"0x{cell.hex()}" for name, cell in row.items() if isinstance(cell, bytes)}
        reader.add_record(row | as_hex, f"{file.place}, row {number}")
