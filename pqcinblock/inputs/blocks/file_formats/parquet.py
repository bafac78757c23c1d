"""Parquet, whose rows are records."""

import io
import re

from pqcinblock.core.errors import shorten
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.input_file import InputFile


def recognises(file: InputFile) -> bool:
    return file.data.startswith(b"PAR1")


def read(file: InputFile, reader: BlockReader) -> None:
    try:
        from pyarrow import ArrowException, parquet, types
    except ImportError:
        remedy = "install pqcinblock with its [parquet] extra"
        raise file.error(f"reading Parquet needs PyArrow; {remedy}") from None
    try:
        table = parquet.read_table(io.BytesIO(file.data))
    except (ArrowException, OSError) as error:
        raise file.error(f"not a readable Parquet file ({shorten(error)})") from error
    # ClickHouse writes its wide integers in binary of a fixed size, with the low byte first.
    fixed = {field.name for field in table.schema if types.is_fixed_size_binary(field.type)}
    integers = {name for name in fixed if re.search("value|price|fee|gas|nonce", name)}
    for number, row in enumerate(table.to_pylist(), 1):
        record = {name: _plain(cell, name in integers) for name, cell in row.items()}
        reader.add_record(record, f"{file.place}, row {number}")


def _plain(cell: object, is_integer: bool) -> object:
    """A binary column may hold an integer, hexadecimal text, or the bytes themselves."""
    if not isinstance(cell, bytes):
        return cell
    if re.fullmatch(rb"0x[0-9a-fA-F]*", cell):
        return cell.decode()
    return int.from_bytes(cell, "little") if is_integer else f"0x{cell.hex()}"
