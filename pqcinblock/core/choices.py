"""A field whose allowed values are known only at run time."""

from collections.abc import Iterable

from pydantic import GetPydanticSchema
from pydantic_core import core_schema


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """Annotates a field, which then takes these names alone."""
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(list(names)))
