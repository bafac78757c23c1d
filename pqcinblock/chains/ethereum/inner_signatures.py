"""Counts the ECDSA signatures inside calldata by their shape; nothing is verified.

The count is a lower bound. It misses arrays of v, r and s, packed and 64-byte forms, and P-256.
"""

import re
from collections.abc import Iterator

FIELD_PRIME = 2**256 - 2**32 - 977  # secp256k1
HALF_ORDER = 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF5D576E7357A4501DDFE92F46681B20A0
WORD_BYTES, SIGNATURE_BYTES = 32, 65
MOST_ZERO_BYTES = 4
"""In r or in s. Amounts and addresses have more, and a random word hardly ever does."""
V_VALUES = (27, 28, 31, 32)  # A Safe adds 4 for a signed message.
SMALL_WORD = re.compile(rb"\0{30}(?=(\0[^\0]|[^\0].))", re.DOTALL)


def count_in(calldata: bytes) -> int:
    return len({r for r, s in _candidates(calldata) if _is_signature(r, s)})


def _candidates(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """A small word may be a v beside its r and s, or the length of a string of signatures."""

    def halves(start: int) -> tuple[bytes, bytes]:
        both = data[start : start + 2 * WORD_BYTES] if start >= 0 else b""
        return both[:WORD_BYTES], both[WORD_BYTES:]

    for word in SMALL_WORD.finditer(data):
        value, end = int.from_bytes(word[1]), word.start() + WORD_BYTES
        if value in V_VALUES[:2]:
            after = halves(end)
            yield after if _is_signature(*after) else halves(word.start() - 2 * WORD_BYTES)
        elif value % SIGNATURE_BYTES == 0 and end + value <= len(data):
            for start in range(end, end + value, SIGNATURE_BYTES):
                if data[start + 2 * WORD_BYTES] in (0, 1, *V_VALUES):
                    yield halves(start)


def _is_signature(r: bytes, s: bytes) -> bool:
    """Both look random, s is low (EIP-2), and r is the x of a point on the curve."""
    if len(s) < WORD_BYTES or max(r.count(0), s.count(0)) > MOST_ZERO_BYTES:
        return False
    y_squared = int.from_bytes(r) ** 3 + 7
    is_on_curve = pow(y_squared, (FIELD_PRIME - 1) // 2, FIELD_PRIME) == 1
    return is_on_curve and int.from_bytes(s) <= HALF_ORDER
