"""Another format's bytes, written in hex."""

import re

from pqcinblock.core.errors import InputError
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.discovery import Evidence
from pqcinblock.inputs.input_file import InputFile

EVIDENCE = Evidence.LAYOUT


def recognises(file: InputFile) -> bool:
    return file.holds(r"\A\s*(0x)?(\s*[0-9a-fA-F]){40}")


def read(file: InputFile, reader: BlockReader) -> None:
    add_hex(file.text, file, file.place, reader)


def add_hex(text: str, file: InputFile, place: str, reader: BlockReader) -> None:
    digits = re.sub(r"(?m)^\s*0x|\s+", "", text)
    if wrong := re.search(r"[^0-9a-fA-F]", digits):
        raise InputError(f"{place}, offset {wrong.start() // 2}: {wrong[0]!r} is not a hex digit")
    if len(digits) % 2:
        raise InputError(f"{place}, offset {len(digits) // 2}: cut short in the middle of a byte")
    if digits:
        reader.add_file(InputFile(file.path, bytes.fromhex(digits), place))
