"""What `plugin check` asks of a scheme, beyond the checks of every measurement."""

import os
from collections.abc import Iterator

from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan, flip_bit, rejects
from pqcinblock.benchmarker.schemes import Request, open_scheme, quiet_heartbeat, variant_of
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.plugin import Variant

TRIAL = RoundPlan(runs=32, minimum_runs=3, warm_up=0, cap_s=1.0, message_bytes=32)
LONG_MESSAGE_BYTES = 1000
ALTERED_POSITIONS = 16
# Falcon's longest possible signature is 15 % above its usual one.
DECLARED_MAXIMUM_SLACK = 1.25


def perform(request: Request, beat: Heartbeat) -> list[str]:
    """The problems that it finds."""
    watch, variant = open_scheme(request), variant_of(request)
    assert watch is not None
    beat = quiet_heartbeat(beat)
    sizes = Round(watch, variant, TRIAL, beat).run().sizes
    found = list(_misstated_sizes(variant, sizes))
    if variant.kind == "kem":
        return found + list(_kem_problems(watch))
    for what, arguments in _forgeries(watch):
        if not rejects(watch, *arguments):
            found.append(f"verify accepts {what}")
        beat()
    return list(dict.fromkeys(found))


def _misstated_sizes(variant: Variant, sizes: dict[str, dict[int, int]]) -> Iterator[str]:
    for name, lengths in sizes.items():
        declared, longest = getattr(variant, f"{name}_bytes"), max(lengths)
        slack = DECLARED_MAXIMUM_SLACK if len(lengths) > 1 else 1
        if declared is not None and declared > longest * slack:
            yield f"{name}_bytes is declared as {declared}, but the longest seen has {longest}"


def _forgeries(watch: Stopwatch) -> Iterator[tuple[str, tuple[bytes, bytes, bytes]]]:
    (key, secret), (other_key, _) = watch.call("keypair"), watch.call("keypair")
    message = os.urandom(LONG_MESSAGE_BYTES)
    signature = watch.call("sign", secret, message)
    yield "a signature under another key", (other_key, message, signature)
    for position in (0, len(message) // 2, -1):
        yield "an altered message", (key, flip_bit(message, position), signature)
    yield "a lengthened message", (key, message + b"\0", signature)
    for step in range(ALTERED_POSITIONS):
        position = step * (len(signature) - 1) // (ALTERED_POSITIONS - 1)
        yield "an altered signature", (key, message, flip_bit(signature, position))
    yield "a random signature", (key, message, os.urandom(len(signature)))
    yield "a signature of zeros", (key, message, bytes(len(signature)))
    yield "half a signature", (key, message, signature[: len(signature) // 2])
    yield "an empty signature", (key, message, b"")


def _kem_problems(watch: Stopwatch) -> Iterator[str]:
    (key, _), (_, other_secret) = watch.call("keypair"), watch.call("keypair")
    ciphertext, shared_secret = watch.call("encapsulate", key)
    try:
        opened = watch.call("decapsulate", other_secret, ciphertext)
    except Exception:
        return
    if opened == shared_secret:
        yield "decapsulate gives the shared secret to another key"
