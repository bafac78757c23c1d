"""Finds the classes in a folder, so that adding one touches no list."""

import importlib
import pkgutil
from typing import Any


def named_subclasses(package: str, base: type) -> list[Any]:
    """Those that the package's modules define and that set a `name`, in the order of the files."""
    found = []
    for file in pkgutil.iter_modules(importlib.import_module(package).__path__):
        module = importlib.import_module(f"{package}.{file.name}")
        for each in vars(module).values():
            is_own_class = isinstance(each, type) and each.__module__ == module.__name__
            if is_own_class and issubclass(each, base) and "name" in vars(each):
                found.append(each)
    return found
