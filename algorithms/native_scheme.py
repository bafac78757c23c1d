"""A scheme made of liboqs-shaped C functions, timed by the loops in `native/`."""

import ctypes as ct
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pqcinblock.algorithms import NO_NATIVE_LIBRARY, STACK_BYTES
from pqcinblock.plugin import Arguments, SchemeError, Timed, Variant

LIBRARY_NAME = "liboqs.dylib" if sys.platform == "darwin" else "liboqs.so"
BUNDLED_LIBRARY = Path(__file__).parent / "lib" / LIBRARY_NAME
SHARED_SECRET_BYTES = 32
ARGUMENT_SLOTS = 6


class Calls(ct.Structure):
    _fields_ = (
        ("function", ct.c_size_t),
        ("arity", ct.c_size_t),
        ("arguments", ct.c_void_p),
        ("count", ct.c_size_t),
    )


@cache
def bundled() -> ct.CDLL:
    if not BUNDLED_LIBRARY.is_file():
        raise SchemeError(NO_NATIVE_LIBRARY)
    try:
        library = ct.CDLL(str(BUNDLED_LIBRARY))
    except OSError as error:
        raise SchemeError(f"the bundled library does not load ({error}); reinstall") from error
    size = ct.c_size_t
    library.pqb_time_calls.restype = None
    library.pqb_time_batches.argtypes = (ct.c_void_p, size, size, size, size, size)
    library.pqb_time_batches.restype = ct.c_uint64
    library.pqb_stack_depth.argtypes = (ct.c_void_p, size)
    library.pqb_stack_depth.restype = size
    return library


def address_of(pointer: Any) -> int:
    return ct.cast(pointer, ct.c_void_p).value or 0


@cache
def _filler(length: int) -> bytes:
    return b"\1" * length


def _output(length: int) -> "ct.Array[ct.c_char]":
    """A buffer whose pages are already touched, so that no page fault is timed."""
    return (ct.c_char * length).from_buffer_copy(_filler(length))


def _key(data: bytes, length: int) -> bytes:
    """C reads a key by its fixed length, so a short one must never reach it."""
    if len(data) != length:
        raise SchemeError(f"a key or ciphertext has {len(data)} bytes where {length} are needed")
    return data


@dataclass(frozen=True)
class Lengths:
    public_key: int
    secret_key: int
    signature: int
    shared_secret: int = SHARED_SECRET_BYTES

    @classmethod
    def declared_by(cls, variant: Variant) -> "Lengths":
        sizes = (variant.public_key_bytes, variant.secret_key_bytes, variant.signature_bytes)
        return cls(*(size or 0 for size in sizes))


@dataclass(frozen=True)
class NativeScheme:
    context: int
    functions: Mapping[str, int]
    lengths: Lengths
    owner: object = None
    """Keeps alive whatever `context` points to."""
    thread_stop: int = 0

    def time_calls(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        prepared = [self._prepare(operation, arguments) for arguments in inputs]
        time_rows = self._time_natively if BUNDLED_LIBRARY.is_file() else self._time_in_python
        elapsed_ns, statuses = time_rows(operation, [arguments for arguments, _ in prepared])
        if operation.startswith("verify"):
            return [(ns, status == 0) for ns, status in zip(elapsed_ns, statuses, strict=True)]
        if any(statuses):
            raise SchemeError(f"the library reported an error in {operation}")
        return [(ns, read()) for ns, (_, read) in zip(elapsed_ns, prepared, strict=True)]

    def _time_natively(self, operation: str, rows: Sequence[tuple[Any, ...]]) -> tuple[Any, Any]:
        elapsed_ns, statuses = (ct.c_uint64 * len(rows))(), (ct.c_int * len(rows))()
        bundled().pqb_time_calls(ct.byref(self._calls(operation, rows)), elapsed_ns, statuses)
        return elapsed_ns, statuses

    def _time_in_python(self, operation: str, rows: Sequence[tuple[Any, ...]]) -> tuple[Any, Any]:
        """For the user's liboqs where our loops are not built. Times include ctypes' own."""
        prototype = ct.CFUNCTYPE(ct.c_int, *[ct.c_void_p] * (len(rows[0]) + 1))
        function, elapsed_ns, statuses = prototype(self.functions[operation]), [], []
        for row in rows:
            start_ns = time.perf_counter_ns()
            statuses.append(function(self.context, *row))
            elapsed_ns.append(time.perf_counter_ns() - start_ns)
        return elapsed_ns, statuses

    def time_batches(
        self, inputs: Sequence[Arguments], threads: int, batch_size: int, batches: int
    ) -> int:
        calls = self._calls("verify", [self._prepare("verify", case)[0] for case in inputs])
        elapsed_ns: int = bundled().pqb_time_batches(
            ct.byref(calls), threads, batch_size, batches, STACK_BYTES, self.thread_stop
        )
        if not elapsed_ns:
            raise SchemeError(f"a valid signature was rejected on {threads} threads")
        return elapsed_ns

    def stack_bytes(self, operation: str, arguments: Arguments) -> int:
        buffers, _ = self._prepare(operation, arguments)
        calls = self._calls(operation, [buffers])
        depth_bytes: int = bundled().pqb_stack_depth(ct.byref(calls), STACK_BYTES)
        if not depth_bytes:
            raise SchemeError(f"{operation} failed on the measuring stack")
        return depth_bytes

    def _calls(self, operation: str, rows: Sequence[tuple[Any, ...]]) -> Calls:
        """The caller must hold on to `rows` while the calls run."""
        padding = (0,) * (ARGUMENT_SLOTS - 1 - len(rows[0]))
        slots: list[Any] = [
            ct.addressof(value) if isinstance(value, ct.Array) else value
            for row in rows
            for value in (self.context, *row, *padding)
        ]
        table = (ct.c_char_p * len(slots))()  # A slot takes bytes by address, or a number.
        table[:] = slots
        pointer = ct.cast(table, ct.c_void_p)
        return Calls(self.functions[operation], len(rows[0]) + 1, pointer, len(rows))

    def _prepare(
        self, operation: str, arguments: Arguments
    ) -> tuple[tuple[Any, ...], Callable[[], object]]:
        """A call's C arguments after the context, and a function that reads its result."""
        lengths = self.lengths
        if operation == "keypair":
            public, secret = _output(lengths.public_key), _output(lengths.secret_key)
            return (public, secret), lambda: (public.raw, secret.raw)
        if operation == "sign":
            key, message = _key(arguments[0], lengths.secret_key), arguments[1]
            signature, written = _output(lengths.signature), (ct.c_size_t * 1)(lengths.signature)
            row = (signature, written, message, len(message), key)
            return row, lambda: signature.raw[: written[0]]
        if operation == "encapsulate":
            sealed, shared = _output(lengths.signature), _output(lengths.shared_secret)
            key = _key(arguments[0], lengths.public_key)
            return (sealed, shared, key), lambda: (sealed.raw, shared.raw)
        if operation == "decapsulate":
            shared, key = _output(lengths.shared_secret), _key(arguments[0], lengths.secret_key)
            return (shared, _key(arguments[1], lengths.signature), key), lambda: shared.raw
        key, message, signed = _key(arguments[0], lengths.public_key), arguments[1], arguments[2]
        return (message, len(message), signed, len(signed), key), lambda: None
