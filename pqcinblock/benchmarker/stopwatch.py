"""Times any scheme through one method, `time_calls`, and checks the type of each result."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from pqcinblock.core.errors import shorten
from pqcinblock.plugin import Arguments, SchemeError, SelfTimed, Timed

KEY_LOADERS = {
    "sign": "load_secret_key",
    "decapsulate": "load_secret_key",
    "verify": "load_public_key",
    "encapsulate": "load_public_key",
}
LOADED_KEYS_KEPT = 64


class Stopwatch:
    def __init__(self, scheme: Any, clock_ns: Callable[[], int] = time.perf_counter_ns) -> None:
        self.scheme, self._clock_ns = scheme, clock_ns
        self._is_self_timed = isinstance(scheme, SelfTimed)
        self.signatures_per_key: int | None = getattr(scheme, "signatures_per_key", None)
        """None for a stateless scheme."""
        self._leaves_used: Counter[bytes] = Counter()
        self._loaders = {
            operation: lru_cache(LOADED_KEYS_KEPT)(getattr(scheme, hook))
            for operation, hook in KEY_LOADERS.items()
            if hasattr(scheme, hook)
        }

    def time_calls(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        if operation == "sign" and self.signatures_per_key is not None:
            inputs = self._with_leaves(inputs)
        if self._is_self_timed:
            results: list[Timed] = self.scheme.time_calls(operation, inputs)
        else:
            results = self._time_in_python(operation, inputs)
        if len(results) != len(inputs) or any(not 0 <= ns < 1 << 62 for ns, _ in results):
            raise SchemeError(f"{operation} must give one time, of 0 ns or more, for each call")
        checked = CHECKS.get(operation, _bytes)
        return [(ns, checked(operation, value)) for ns, value in results]

    def _with_leaves(self, inputs: Sequence[Arguments]) -> list[Any]:
        """Every signature of every task is made through here, so no leaf signs twice."""
        with_leaves = []
        for key, message, *_ in inputs:
            leaf = self._leaves_used[key]
            if leaf == self.signatures_per_key:
                raise SchemeError(f"a key is asked for more than its {leaf} signatures")
            self._leaves_used[key] += 1
            with_leaves.append((key, message, leaf))
        return with_leaves

    def run_calls(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        """For checks, whose times are not kept."""
        untimed = getattr(self.scheme, "run_calls", self.time_calls)
        return list(untimed(operation, inputs))

    def call(self, operation: str, *arguments: bytes) -> Any:
        return self.run_calls(operation, [arguments])[0][1]

    def _time_in_python(self, operation: str, inputs: Sequence[Arguments]) -> list[Timed]:
        function, clock_ns = getattr(self.scheme, operation), self._clock_ns
        if load := self._loaders.get(operation):
            inputs = [(load(key), *rest) for key, *rest in inputs]
        results = []
        gc.disable()
        try:
            for arguments in inputs:
                start = clock_ns()
                value = function(*arguments)
                results.append((clock_ns() - start, value))
        finally:
            gc.enable()
        return results


def _verdict(operation: str, value: object) -> bool:
    if isinstance(value, (bytes, str)) or value not in (True, False):
        raise SchemeError(f"{operation} must return True or False, not {shorten(value)}")
    return bool(value)


def _pair(operation: str, value: object) -> tuple[bytes, bytes]:
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise SchemeError(f"{operation} must return a pair of bytes, not {shorten(value)}")
    return _bytes(operation, value[0]), _bytes(operation, value[1])


def _bytes(operation: str, value: object) -> bytes:
    if not isinstance(value, (bytes, bytearray)) or not value:
        raise SchemeError(f"{operation} must return bytes that are not empty, not {shorten(value)}")
    return bytes(value)


CHECKS: dict[str, Callable[[str, object], Any]] = {
    "verify": _verdict,
    "keypair": _pair,
    "encapsulate": _pair,
}
"""The other operations return bytes."""
