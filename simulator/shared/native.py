"""The simulator's hottest loops are also in the native library, with the same results."""

import ctypes as ct
from functools import cache
from typing import Any

from pqcinblock.algorithms.native_scheme import bundled
from pqcinblock.plugin import SchemeError

ARGUMENT_TYPES = {
    "pqb_shortest_paths": (*[ct.c_void_p] * 4, ct.c_size_t, ct.c_uint32),
    "pqb_merge": (ct.c_void_p, ct.c_size_t, ct.c_size_t),
}


@cache
def native_function(name: str) -> Any:
    """None if the library is not built, or was built from older sources."""
    try:
        function = getattr(bundled(), name)
    except (SchemeError, AttributeError):
        return None
    function.argtypes, function.restype = ARGUMENT_TYPES[name], None
    return function
