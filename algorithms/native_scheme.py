"""A scheme made of liboqs-shaped C functions, timed by the loops in `native/`."""

import ctypes as ct
import itertools
import sys
import time
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pqcinblock.algorithms import NO_NATIVE_LIBRARY, STACK_BYTES
from pqcinblock.algorithms.native_calls import Batch, Calls, Lengths, addresses, batch_of
from pqcinblock.plugin import Arguments, SchemeError, Timed

LIBRARY_NAME = "liboqs.dylib" if sys.platform == "darwin" else "liboqs.so"
BUNDLED_LIBRARY = Path(__file__).parent / "lib" / LIBRARY_NAME


@cache
def bundled() -> ct.CDLL:
    if not BUNDLED_LIBRARY.is_file():
        raise SchemeError(NO_NATIVE_LIBRARY)
    try:
        library = ct.CDLL(str(BUNDLED_LIBRARY))
    except OSError as error:
        raise SchemeError(f"the bundled library does not load ({error}); reinstall") from error
    size = ct.c_size_t
    library.pqb_time_calls.argtypes = (ct.c_void_p,) * 3
    library.pqb_time_calls.restype = None
    library.pqb_time_batches.argtypes = (ct.c_void_p, size, size, size, size, size)
    library.pqb_time_batches.restype = ct.c_uint64
    library.pqb_stack_depth.argtypes = (ct.c_void_p, size)
    library.pqb_stack_depth.restype = size
    return library


def address_of(pointer: Any) -> int:
    return ct.cast(pointer, ct.c_void_p).value or 0


def time_natively(calls: Calls) -> tuple[Sequence[int], Sequence[int]]:
    """Each call's nanoseconds, and its status."""
    elapsed_ns, statuses = array("Q", [0]) * calls.count, array("i", [0]) * calls.count
    bundled().pqb_time_calls(ct.byref(calls), addresses(elapsed_ns)[0], addresses(statuses)[0])
    return elapsed_ns, statuses


@dataclass(frozen=True)
class NativeScheme:
    context: int
    functions: Mapping[str, int]
    lengths: Lengths
    owner: object = None
    """Keeps alive whatever `context` points to."""
    thread_stop: int = 0

    def time_calls(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        if not inputs:
            return []
        batch = batch_of(operation, inputs, self.lengths)
        if BUNDLED_LIBRARY.is_file():
            elapsed_ns, statuses = time_natively(self._calls(operation, batch))
        else:
            elapsed_ns, statuses = self._time_in_python(operation, batch)
        if operation.startswith("verify"):
            return [(ns, status == 0) for ns, status in zip(elapsed_ns, statuses, strict=True)]
        if any(statuses):
            raise SchemeError(f"the library reported an error in {operation}")
        return list(zip(elapsed_ns, batch.read(), strict=True))

    def verifications(self, inputs: Sequence[Arguments]) -> Calls:
        """They write nothing, so they can be run again and again."""
        return self._calls("verify", batch_of("verify", inputs, self.lengths))

    def _time_in_python(self, operation: str, batch: Batch) -> tuple[Sequence[int], Sequence[int]]:
        """For the user's liboqs where our loops are not built. Times include ctypes' own."""
        prototype = ct.CFUNCTYPE(ct.c_int, *[ct.c_void_p] * (len(batch.columns) + 1))
        function, elapsed_ns, statuses = prototype(self.functions[operation]), [], []
        for row in zip(*batch.columns, strict=True):
            start_ns = time.perf_counter_ns()
            statuses.append(function(self.context, *row))
            elapsed_ns.append(time.perf_counter_ns() - start_ns)
        return elapsed_ns, statuses

    def time_batches(
        self, operation: str, inputs: Sequence[Arguments], threads: int, size: int, batches: int
    ) -> int:
        if operation == "sign":  # Each call of a batch writes to a buffer of its own.
            inputs = list(itertools.islice(itertools.cycle(inputs), size))
        batch = batch_of(operation, inputs, self.lengths)
        calls = self._calls(operation, batch)
        elapsed_ns: int = bundled().pqb_time_batches(
            ct.byref(calls), threads, size, batches, STACK_BYTES, self.thread_stop
        )
        if not elapsed_ns:
            raise SchemeError(f"{operation} failed on {threads} threads")
        return elapsed_ns

    def stack_bytes(self, operation: str, arguments: Arguments) -> int:
        batch = batch_of(operation, [arguments], self.lengths)
        calls = self._calls(operation, batch)
        depth_bytes: int = bundled().pqb_stack_depth(ct.byref(calls), STACK_BYTES)
        if not depth_bytes:
            raise SchemeError(f"{operation} failed on the measuring stack")
        return depth_bytes

    def _calls(self, operation: str, batch: Batch) -> Calls:
        return batch.calls(self.functions[operation], self.context)
