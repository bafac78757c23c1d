"""CSV or a workbook, whose rows are records."""

from pqcinblock.inputs.blocks import record_formats
from pqcinblock.inputs.blocks.block_reader import BlockReader
from pqcinblock.inputs.discovery import Evidence, format_of
from pqcinblock.inputs.input_file import InputFile

EVIDENCE = Evidence.DEFAULT


def _is_header(columns: list[str]) -> bool:
    return format_of(dict.fromkeys(columns), record_formats) is not None


def recognises(file: InputFile) -> bool:
    return bool(file.tables(_is_header))


def read(file: InputFile, reader: BlockReader) -> None:
    for table in file.tables(_is_header):
        names = [name for name in table.columns if name]
        table.refuse_summary(table.texts(names[0]))
        for line, *cells in zip(table.lines, *map(table.texts, names), strict=True):
            reader.add_record(dict(zip(names, cells, strict=True)), f"{file.place}, line {line}")
