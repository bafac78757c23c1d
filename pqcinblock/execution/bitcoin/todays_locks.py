"""Today's kinds of output, which Bitcoin Core checks in full."""

from hashlib import sha256

from Crypto.Hash import RIPEMD160

from pqcinblock.chains.bitcoin import scripts, taproot
from pqcinblock.chains.bitcoin.scripts import Item, Lock, Owners
from pqcinblock.chains.bitcoin.spends import is_by_one_key, is_multisig
from pqcinblock.chains.keyring import Key, Keyring
from pqcinblock.core.counts import Spend

TAPROOT_VERSION = 1
KEY_HASH_SCRIPT = b"\x76\xa9\x14%b\x88\xac"  # DUP HASH160 <hash> EQUALVERIFY CHECKSIG


def todays_lock(spend: Spend, is_taproot: bool, schnorr: Keyring, ecdsa: Keyring) -> Lock:
    if is_by_one_key(spend):
        return _key_path(schnorr.next_key()) if is_taproot else _key_hash(ecdsa.next_key())
    if is_multisig(spend) and not is_taproot:
        return _multisig(spend, [ecdsa.next_key() for _ in range(spend.keys)])
    owners = Owners(scripts.SCHNORR_OPCODES, [schnorr.next_key() for _ in range(spend.keys)])
    return taproot_leaf(*scripts.script_of(spend, [owners]))


def _key_path(key: Key) -> Lock:
    """The key stands for the tweaked one, which is all that a node sees."""
    return Lock(scripts.witness_output(TAPROOT_VERSION, key.public), [Item("signatures", key)])


def _key_hash(key: Key) -> Lock:
    digest = RIPEMD160.new(sha256(key.public).digest()).digest()
    witness = [Item("signatures", key), Item("public keys", key.public)]
    return Lock(scripts.witness_output(0, digest), witness, script_code=KEY_HASH_SCRIPT % digest)


def _multisig(spend: Spend, keys: list[Key]) -> Lock:
    """The first keys sign. OP_CHECKMULTISIG begins with the last, and so tries them all."""
    script = scripts.small_number(spend.signatures)
    script += b"".join(scripts.push(key.public) for key in keys)
    script += scripts.small_number(len(keys)) + bytes([scripts.OP_CHECKMULTISIG])
    signatures = [Item("signatures", key) for key in keys[: spend.signatures]]
    witness = [Item("other items", b""), *signatures, Item("scripts", script)]
    return Lock(scripts.witness_output(0, sha256(script).digest()), witness, script_code=script)


def taproot_leaf(script: bytes, items: list[Item]) -> Lock:
    """One of two leaves."""
    leaf = scripts.leaf_hash(script)
    output_key, control = taproot.commit(leaf, depth=1)
    witness = [*items, Item("scripts", script), Item("control blocks", control)]
    return Lock(scripts.witness_output(TAPROOT_VERSION, output_key), witness, leaf)
