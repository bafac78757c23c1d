"""The keys with which a transaction is built."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pqcinblock.plugin import SignatureScheme

MOST_KEYS = 20
"""Some schemes take a second to make a key, so later signers use the first ones' keys again."""


class CannotBuildError(Exception):
    """A transaction has no defined bytes. The message says why."""


class Signed(NamedTuple):
    message: bytes
    public_key: bytes
    signature: bytes


@dataclass(frozen=True)
class Key:
    ring: "Keyring"
    public: bytes
    secret: bytes

    def sign(self, message: bytes) -> bytes:
        signature = self.ring.scheme.sign(self.secret, message)
        self.ring.signed.append(Signed(message, self.public, signature))
        return signature


@dataclass(eq=False)
class Keyring:
    """Makes one scheme's keys as they are needed, and records what they sign."""

    scheme: SignatureScheme
    signed: list[Signed] = field(default_factory=list)
    _keys: list[Key] = field(default_factory=list)
    _given: int = 0

    def next_key(self) -> Key:
        place = self._given % MOST_KEYS
        if place == len(self._keys):
            self._keys.append(Key(self, *self.scheme.keypair()))
        self._given += 1
        return self._keys[place]

    def begin_transaction(self) -> None:
        self.signed.clear()
        self._given = 0
