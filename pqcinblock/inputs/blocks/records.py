"""A record is an object of JSON or a row of a table. These read its fields."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from pqcinblock.core.errors import InputError, shorten

MAX_QUANTITY = 1 << 256
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,\s]\d{3})+")
Fields = Mapping[str, Any]


def quantity(fields: Fields, name: str, default: int | None = None) -> int:
    """A hexadecimal or decimal integer; spreadsheets also write 7.4E+18 and 21000,0."""
    if default is not None and fields.get(name) is None:
        return default
    text = str(fields[name]).strip().casefold()
    if GROUPED.fullmatch(text):  # A whole number has no decimals, so these are thousands.
        text = re.sub(r"\D", "", text)
    with contextlib.suppress(ValueError, InvalidOperation):
        number = int(text, 16) if text.startswith("0x") else Decimal(text.replace(",", "."))
        if 0 <= number < MAX_QUANTITY and number == int(number):
            return int(number)
    raise ValueError(f"{name} is not a whole number of 0 or more: {shorten(fields[name])}")


def truth(fields: Fields, name: str) -> bool:
    """Exports write it as text or as a number too. An absent field is false."""
    word = str(fields.get(name) or "false").strip().casefold()
    if word not in ("true", "1", "false", "0"):
        raise ValueError(f"{name} is neither true nor false: {shorten(fields[name])}")
    return word in ("true", "1")


def hex_data(value: object) -> bytes:
    try:
        return bytes.fromhex(str(value or "").strip().casefold().removeprefix("0x"))
    except ValueError:
        raise ValueError(f"{shorten(value)} is not hexadecimal data") from None


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Turns the mistakes in a record into errors that name its place."""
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
