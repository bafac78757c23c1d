"""From a path to bytes, text, JSON or TOML, however the file was saved."""

import codecs
import contextlib
import gzip
import json
import re
import tomllib
import zlib
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

from pqcinblock.core.errors import InputError
from pqcinblock.core.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_TOML_BYTES

GZIP_MAGIC = b"\x1f\x8b"
CHUNK_BYTES = 1 << 20
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++')
# `key = 0,5`, but not `key = 1,000`, which may mean a thousand.
TOML_DECIMAL_COMMA = re.compile(
    r"^([^=\n]+=[ \t]*-?)(?![1-9]\d{0,2},\d{3}\b)(\d+),(\d+(?:[eE][-+]?\d+)?[ \t]*(?:#.*)?)$", re.M
)


def too_large(path: Path, limit_bytes: int) -> InputError:
    return InputError(f"{path}: larger than the limit of {limit_bytes >> 20} MiB; split it")


def read_bytes(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> bytes:
    """The file's content, unpacked if it is gzip."""
    try:
        if path.stat().st_size > limit_bytes:
            raise too_large(path, limit_bytes)
        with path.open("rb") as file:
            stream: IO[bytes] | gzip.GzipFile = file
            if file.peek(2)[:2] == GZIP_MAGIC:
                stream = gzip.GzipFile(fileobj=file)
            content = bytearray()
            while chunk := stream.read(CHUNK_BYTES):
                content += chunk
                if len(content) > limit_bytes:
                    raise too_large(path, limit_bytes)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error})") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from error
    if not content:
        raise InputError(f"{path}: the file is empty")
    return bytes(content)


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return [encoding]
    head = data[:512]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return [encoding]
    return ["utf-8", "cp1252"]


def as_text(data: bytes) -> str | None:
    """The text with plain line ends, or None if the bytes are not text."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if CONTROL_CHARACTER.search(text, 0, 4096):
            return None
        # Joining files leaves byte order marks in the middle, too.
        text = text.replace("\ufeff", "").rstrip("\x1a")
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return None


def decode(data: bytes, path: Path) -> str:
    text = as_text(data)
    if text is None:
        raise InputError(f"{path}: not a text file in UTF-8, UTF-16 or Windows-1252")
    return text


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels")


def json_values(text: str, path: Path) -> Iterator[Any]:
    """Each top-level value: one for JSON, many for JSON Lines or joined files."""
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in ALL_BUT_BRACKETS.sub("", text))
    if any(depth > MAX_NESTING for depth in depths):
        raise _too_deep(path)
    decoder, next_value, position = json.JSONDecoder(), re.compile(r"\S"), 0
    while start := next_value.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"{path}, line {error.lineno}, offset {error.pos}"
            raise InputError(f"{place}: not valid JSON, or cut short ({error.msg})") from error
        except ValueError as error:
            raise InputError(f"{path}, offset {position}: a number is too long") from error
        yield value


def is_toml(path: Path) -> bool:
    return path.name.casefold().removesuffix(".gz").endswith(".toml")


class TomlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = decode(read_bytes(path, MAX_TOML_BYTES), path).replace("\xa0", " ")
        self._lines = text.casefold().split("\n")
        try:
            parsed = tomllib.loads(TOML_DECIMAL_COMMA.sub(r"\1\2.\3", text))
        except RecursionError as error:
            raise _too_deep(path) from error
        except ValueError as error:
            raise InputError(f"{path}: not valid TOML: {error}") from error
        self.values: dict[str, Any] = self._fold_keys(parsed, 0)

    def _fold_keys(self, value: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            raise _too_deep(self.path)
        if isinstance(value, list):
            return [self._fold_keys(item, depth + 1) for item in value]
        if not isinstance(value, Mapping):
            return value
        folded = {}
        for key, item in value.items():
            if key.strip().casefold() in folded:
                raise InputError(f"{self.place_of(key)}: the key {key!r} is given twice")
            folded[key.strip().casefold()] = self._fold_keys(item, depth + 1)
        return folded

    def line_of(self, pattern: str, after_line: int = 0) -> int:
        """The first line after this one that matches, or 0."""
        lines = enumerate(self._lines[after_line:], after_line + 1)
        return next((number for number, line in lines if re.search(pattern, line)), 0)

    def place_of(self, dotted_key: str, after_line: int = 0) -> str:
        section, _, key = dotted_key.strip().casefold().rpartition(".")
        after_line = after_line or self.line_of(rf"^\s*\[\s*{re.escape(section)}\s*\]")
        line = self.line_of(rf"^[^#=]*(?<!\w){re.escape(key)}[\s\"']*=", after_line) or after_line
        return f"{self.path}, line {line}" if line else str(self.path)


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Turns the mistakes in a JSON record into errors that name its place."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{place}: the field {error} is missing") from error
    except (TypeError, AttributeError, IndexError, OverflowError) as error:
        raise InputError(f"{place}: a field has the wrong type ({error})") from error
    except ValueError as error:
        raise InputError(f"{place}: {error}") from error
