"""How long this machine takes for one step of a hash chain."""

import ctypes as ct
import statistics

from pqcinblock.algorithms.native_scheme import bundled

FUNCTIONS = ("SHA-256", "SHA-512", "SHAKE256")
STEPS, WINDOWS = 5000, 15


def hash_steps_ns() -> tuple[float, ...]:
    """In the order of `FUNCTIONS`."""
    time_chain = bundled().pqb_hash_chain_ns
    time_chain.argtypes, time_chain.restype = (ct.c_size_t, ct.c_size_t), ct.c_uint64
    windows = [
        [time_chain(index, STEPS) for index in range(len(FUNCTIONS))] for _ in range(WINDOWS)
    ]
    return tuple(statistics.median(ns) / STEPS for ns in zip(*windows, strict=True))
