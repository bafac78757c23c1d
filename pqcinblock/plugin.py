"""The plugin contract. docs/plugins.md is its manual.

A plugin is one Python file with

    VARIANTS = [Variant(...), ...]
    def load(name: str) -> SignatureScheme | KeyEncapsulation: ...

The harness owns the clock, the messages and the check of every result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from pqcinblock.core.limits import MAX_NAME_CHARACTERS

Kind = Literal["signature", "kem"]
OPERATIONS: dict[str, tuple[str, str, str]] = {
    "signature": ("keypair", "sign", "verify"),
    "kem": ("keypair", "encapsulate", "decapsulate"),
}
STATUSES = (
    "standardised",
    "selected",
    "candidate",
    "superseded",
    "eliminated",
    "withdrawn",
    "classical",
    "unrated",
)
TODAY, CLASSICAL = "today", "classical"

Arguments = tuple[bytes, ...]
Timed = tuple[int, Any]
"""Nanoseconds that one call took, and what it returned."""


@dataclass(frozen=True)
class Variant:
    """One parameter set. Sizes are optional claims, which the harness checks.

    `signature_bytes` is the longest signature, or a KEM's ciphertext.
    """

    name: str
    family: str
    level: int
    public_key_bytes: int | None = None
    secret_key_bytes: int | None = None
    signature_bytes: int | None = None
    status: str = "unrated"
    kind: Kind = "signature"

    def __post_init__(self) -> None:
        check_name(self.name)
        if not isinstance(self.family, str) or not self.family.isprintable():
            raise ValueError(f"the family of {self.name} must be text, not {self.family!r}")
        if self.level not in range(1, 6):
            raise ValueError(f"the level of {self.name} must be 1 to 5, not {self.level!r}")
        if self.status not in STATUSES:
            raise ValueError(f"the status of {self.name} must be one of {', '.join(STATUSES)}")
        if self.kind not in OPERATIONS:
            raise ValueError(f"the kind of {self.name} must be 'signature' or 'kem'")


def check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise ValueError(f"a variant's name must be printable text, not {name!r}")
    if len(name) > MAX_NAME_CHARACTERS:
        raise ValueError(f"a variant's name may have {MAX_NAME_CHARACTERS} characters at most")
    if (kept := name.strip().casefold()) in (TODAY, CLASSICAL):
        raise ValueError(f"the name {kept!r} is kept for today's signatures; choose another")


class SignatureScheme(Protocol):
    """Keys and signatures are bytes, encoded as they would travel.

    A scheme may also have `load_secret_key(data)` or `load_public_key(data)`. They run outside
    the timed region, and `sign` or `verify` then receives what they return.

    A stateful scheme has the attribute `signatures_per_key`. Its `sign` then takes a third
    argument, the leaf, which counts from 0 for each key and is never given twice.
    """

    def keypair(self) -> tuple[bytes, bytes]:
        """The public key, then the secret key."""

    def sign(self, secret_key: Any, message: bytes) -> bytes: ...

    def verify(self, public_key: Any, message: bytes, signature: bytes) -> bool: ...


class KeyEncapsulation(Protocol):
    def keypair(self) -> tuple[bytes, bytes]: ...

    def encapsulate(self, public_key: Any) -> tuple[bytes, bytes]:
        """The ciphertext, then the shared secret."""

    def decapsulate(self, secret_key: Any, ciphertext: bytes) -> bytes: ...


@runtime_checkable
class SelfTimed(Protocol):
    """The fast path, for a scheme that reads a clock closer to its code than Python can."""

    def time_calls(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        """Calls the operation once for each tuple of arguments."""


@runtime_checkable
class NativeProbes(Protocol):
    """What a scheme in native code can measure besides single calls."""

    def time_batches(
        self, operation: str, inputs: Sequence[Arguments], threads: int, size: int, batches: int
    ) -> int:
        """Nanoseconds for a pool of threads to do that many batches of `size` calls."""

    def stack_bytes(self, operation: str, arguments: Arguments) -> int: ...


class Aggregate(NamedTuple):
    """One proof, or one sum of BLS signatures, in place of many signatures."""

    signatures: int
    prove_s: float
    proof_bytes: int
    verify_ms: float


@runtime_checkable
class Aggregating(Protocol):
    def time_aggregates(self, counts: Sequence[int]) -> Iterable[Aggregate | None]:
        """One for each count of signatures. A None only shows that it is still at work."""


class SchemeError(Exception):
    """A scheme cannot run or gave a wrong answer. The message is shown to the user as it is."""
