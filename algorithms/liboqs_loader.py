"""Imports liboqs-python on exactly the library that we choose.

Left alone, the wrapper prefers any system copy, and clones and compiles liboqs if it finds none.
"""

import ctypes as ct
import ctypes.util
import importlib
import logging
import os
import warnings
from functools import cache
from pathlib import Path
from types import ModuleType

from pqcinblock.algorithms import LIBOQS_VARIABLE
from pqcinblock.algorithms.native_scheme import BUNDLED_LIBRARY, LIBRARY_NAME, bundled
from pqcinblock.plugin import SchemeError

REQUIRED_SYMBOLS = ("OQS_version", "OQS_SIG_new", "OQS_SIG_verify", "OQS_KEM_new")


@cache
def open_library() -> tuple[Path, ct.CDLL]:
    chosen = os.environ.get(LIBOQS_VARIABLE)
    if not chosen:
        bundled()  # Says what to do if it is not built.
        candidates = [BUNDLED_LIBRARY]
    elif Path(chosen).is_file():
        candidates = [Path(chosen)]
    else:
        candidates = [Path(chosen, folder, LIBRARY_NAME) for folder in ("lib", "lib64", ".")]
    problems = []
    for path in candidates:
        try:
            library = ct.CDLL(str(path))
        except OSError as error:
            problems.append(str(error))
            continue
        if missing := [name for name in REQUIRED_SYMBOLS if not hasattr(library, name)]:
            problems.append(f"{path}: no symbol {missing[0]}")
            continue
        return path, library
    remedy = "build liboqs with -DBUILD_SHARED_LIBS=ON" if chosen else "reinstall pqcinblock"
    raise SchemeError(f"liboqs does not load: {'; '.join(problems)}; {remedy}")


def _supply_context_query(library: ct.CDLL) -> None:
    """The wrapper binds this at import, but liboqs has it only from 0.14."""
    if not hasattr(library, "OQS_SIG_supports_ctx_str"):
        query = ct.CFUNCTYPE(ct.c_bool, ct.c_char_p)(lambda name: name.startswith(b"ML-DSA"))
        vars(library)["OQS_SIG_supports_ctx_str"] = query


@cache
def import_wrapper() -> ModuleType:
    path, library = open_library()
    _supply_context_query(library)
    find_library = ctypes.util.find_library
    ctypes.util.find_library = lambda name: str(path)
    vars(ct.cdll)["LoadLibrary"] = lambda name: library
    logging.disable()  # The wrapper logs to standard output while it is imported.
    try:
        with warnings.catch_warnings(action="ignore"):
            wrapper = importlib.import_module("oqs")
    finally:
        logging.disable(logging.NOTSET)
        ctypes.util.find_library = find_library
        del vars(ct.cdll)["LoadLibrary"]
    if wrapper.native() is not library:
        raise SchemeError(f"liboqs-python did not load {path}")
    return wrapper
