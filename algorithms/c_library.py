"""A user's shared library with NIST's `crypto_sign` functions, or one scheme's in liboqs's form."""

import ctypes as ct
import hashlib
import os
import re
from pathlib import Path

from pqcinblock.algorithms.native_calls import Lengths
from pqcinblock.algorithms.native_scheme import NativeScheme, address_of, bundled
from pqcinblock.plugin import OPERATIONS, SchemeError, Variant

KEYPAIR_SYMBOL = re.compile(rb"\0(\w+_)keypair(?=\0)")
STANDARD_PREFIX = re.compile(rb"\w*crypto_sign_|_?OQS_SIG_\w+_")
TRIAL_BYTES = 16 << 20  # The largest keys in NIST's process have about 3 MB.
TRIAL_MESSAGE_BYTES = 32
LAST = ct.c_size_t(-1).value


class Library(ct.Structure):
    """As `native/src/nist_api.rs` has it."""

    _fields_ = (
        ("keypair", ct.c_size_t),
        ("sign", ct.c_size_t),
        ("verify", ct.c_size_t),
        ("is_attached", ct.c_bool),
        ("is_message_first", ct.c_bool),
        ("signature_bytes", ct.c_size_t),
        ("message_offset", ct.c_size_t),
    )


def prefixes(path: Path) -> list[str]:
    """Read from the file's table of names, so that none of its code is run."""
    data = path.read_bytes()
    return sorted(
        prefix.decode()
        for prefix in set(KEYPAIR_SYMBOL.findall(data))
        if STANDARD_PREFIX.fullmatch(prefix) or prefix + b"signature\0" in data
    )


def environment(path: str) -> dict[str, str]:
    return {"library_sha256": hashlib.sha256(Path(path).read_bytes()).hexdigest()}


def _functions(library: ct.CDLL, prefix: str) -> Library:
    if not hasattr(library, f"{prefix}keypair"):
        prefix = prefix.removeprefix("_")  # Mach-O adds one.
    forms = (
        ("signature", "verify", False, False),
        ("sign", "verify", False, True),
        ("", "open", True, False),
    )
    for sign, verify, is_attached, is_message_first in forms:
        names = [(prefix + name).rstrip("_") for name in ("keypair", sign, verify)]
        if all(hasattr(library, name) for name in names):
            addresses = (address_of(getattr(library, name)) for name in names)
            return Library(*addresses, is_attached, is_message_first)
    raise SchemeError(f"the library has no functions that sign and verify beside {prefix}keypair")


def _trial_keys(functions: Library) -> tuple[bytes, bytes]:
    """A key ends with the last byte that is written. Two fillers show one that equals either."""
    keypair = ct.CFUNCTYPE(ct.c_int, ct.c_char_p, ct.c_char_p)(functions.keypair)
    lengths = [0, 0]
    for filler in (b"\x55", b"\xaa", b"\x33"):
        buffers = [ct.create_string_buffer(filler * TRIAL_BYTES, TRIAL_BYTES) for _ in lengths]
        if keypair(*buffers):
            raise SchemeError("the library reported an error in keypair")
        written = (len(buffer.raw.rstrip(filler)) for buffer in buffers)
        lengths = list(map(max, lengths, written))
    public, secret = (buffer.raw[:length] for buffer, length in zip(buffers, lengths, strict=True))
    return public, secret


def _trial_signature(functions: Library, secret_key: bytes) -> tuple[int, int]:
    """Its length, and where a signed message has the message."""
    pointer, length = ct.c_char_p, ct.c_ulonglong()
    key_types = pointer, ct.c_size_t, pointer  # As `native/src/nist_api.rs` explains.
    sign = ct.CFUNCTYPE(ct.c_int, pointer, ct.c_void_p, pointer, ct.c_ulonglong, *key_types)
    output, message = ct.create_string_buffer(TRIAL_BYTES), os.urandom(TRIAL_MESSAGE_BYTES)
    key_arguments = secret_key, 0, secret_key
    if sign(functions.sign)(output, ct.byref(length), message, len(message), *key_arguments):
        raise SchemeError("the library reported an error in sign")
    if not functions.is_attached:
        return length.value, 0
    signature_bytes = length.value - len(message)
    if (offset := output.raw[: length.value].find(message)) < 0:
        raise SchemeError("its signed message does not hold the message as it is")
    return signature_bytes, LAST if offset == signature_bytes else offset


def load(path: str, prefix: str, variant: Variant) -> NativeScheme:
    try:
        library = ct.CDLL(path)
    except OSError as error:
        raise SchemeError(f"the library does not load: {error}") from error
    functions = _functions(library, prefix)
    public_key, secret_key = _trial_keys(functions)
    signature_bytes, functions.message_offset = _trial_signature(functions, secret_key)
    functions.signature_bytes = 2 * max(signature_bytes, variant.signature_bytes or 0) + 1024
    lengths = Lengths(
        max(len(public_key), variant.public_key_bytes or 0),
        max(len(secret_key), variant.secret_key_bytes or 0),
        functions.signature_bytes,  # Room for a signature whose length varies.
    )
    adapters = {
        op: address_of(getattr(bundled(), f"pqb_nist_{op}")) for op in OPERATIONS["signature"]
    }
    return NativeScheme(ct.addressof(functions), adapters, lengths, (library, functions))
