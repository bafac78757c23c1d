"""How long this machine takes for one step of a hash chain."""

import ctypes as ct
import hashlib
import statistics
import time
from functools import cache
from typing import NamedTuple

from pqcinblock.algorithms.native_scheme import BUNDLED_LIBRARY, bundled

# Each function's name in hashlib, and the bytes that one compression takes in.
FUNCTIONS = {"sha256": 64, "sha512": 128, "shake_256": 136}
STEPS, WINDOWS = 5000, 15


class HashRates(NamedTuple):
    step_ns: tuple[float, ...]
    """In the order of `FUNCTIONS`."""
    method: str


def _chain_ns(function: int) -> int:
    time_chain = bundled().pqb_hash_chain_ns
    time_chain.argtypes, time_chain.restype = (ct.c_size_t, ct.c_size_t), ct.c_uint64
    return int(time_chain(function, STEPS))


def _long_input_ns(function: int) -> int:
    name, block_bytes = list(FUNCTIONS.items())[function]
    data, start_ns = bytes(STEPS * block_bytes), time.perf_counter_ns()
    hashlib.new(name, data)
    return time.perf_counter_ns() - start_ns


@cache
def hash_rates() -> HashRates:
    measure, method = _chain_ns, "hash chains timed on this machine"
    if not BUNDLED_LIBRARY.is_file():
        measure, method = _long_input_ns, "hashing of long inputs on this machine, which runs low"
    windows = [[measure(function) for function in range(len(FUNCTIONS))] for _ in range(WINDOWS)]
    return HashRates(
        tuple(statistics.median(ns) / STEPS for ns in zip(*windows, strict=True)), method
    )
