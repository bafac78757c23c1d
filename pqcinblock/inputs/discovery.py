"""Finds the format that some content is in, among the modules of a folder.

A format is a module with the functions `recognises` and `read`. Where two recognise the same
content, the one with the stronger `EVIDENCE` reads it. A module that states none has `MARK`.
"""

from enum import IntEnum
from functools import cache
from types import ModuleType

from pqcinblock.core.discovery import modules_of


class Evidence(IntEnum):
    """What a format is recognised by, the strongest first."""

    FILE_NAME = 1
    MARK = 2
    """Bytes, words or keys that no other format has."""
    LAYOUT = 3
    COLUMNS = 4
    DEFAULT = 5
    """The format is the usual one for content that no other claims."""


def format_of(content: object, package: ModuleType) -> ModuleType | None:
    return next((module for module in _formats(package) if module.recognises(content)), None)


@cache
def _formats(package: ModuleType) -> list[ModuleType]:
    modules = modules_of(package.__name__)
    return sorted(modules, key=lambda module: getattr(module, "EVIDENCE", Evidence.MARK))
