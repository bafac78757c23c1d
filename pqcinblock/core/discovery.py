"""Finds what a folder's modules define, so that adding one touches no list."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any


def modules_of(package: str) -> list[ModuleType]:
    """In the order of their names."""
    files = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{file.name}") for file in files]


def named_subclasses(package: str, base: type) -> list[Any]:
    """Those that the package's modules define, and that set a `name`."""
    return [
        each
        for module in modules_of(package)
        for each in vars(module).values()
        if isinstance(each, type) and each.__module__ == module.__name__
        if issubclass(each, base) and "name" in vars(each)
    ]
