"""One round of one variant: warm-up, samples, sizes, and the check of every result.

The variant takes short turns with the baseline, whose times then tell the machine's drift.
"""

import itertools
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pqcinblock.benchmarker.gauge import Gauge
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.benchmarker.turns import take_turns
from pqcinblock.plugin import Arguments, SchemeError, Timed, Variant

KEYS_KEPT = 32
FEWEST_CASES_KEPT, KEPT_BYTES = 256, 8_000_000
ALTERED_CHECKS = 3
WARM_UP_SHARE = 0.1
"""Of the cap. An operation that takes this long has warmed every cache."""

Heartbeat = Callable[[], None]
Check = Callable[[Sequence[Arguments], list[Any]], None]


@dataclass(frozen=True)
class RoundPlan:
    """One round's share of the work. A cap of 0 is no cap."""

    runs: int
    minimum_runs: int
    warm_up: int
    cap_s: float
    message_bytes: int
    skip_warm_up: Sequence[str] = ()
    """Slow operations that get no warm-up: earlier rounds used its time, or another step is one."""
    is_first: bool = False


@dataclass
class RoundResult:
    samples_ns: dict[str, list[int]] = field(default_factory=dict)
    warm_up_s: dict[str, float] = field(default_factory=dict)
    sizes: dict[str, dict[int, int]] = field(default_factory=dict)
    """How often each length was seen."""
    signing: str = ""
    turns: dict[str, list[tuple[int, int]]] = field(default_factory=dict)


def flip_bit(data: bytes, position: int) -> bytes:
    altered = bytearray(data)
    altered[position % len(data)] ^= 1
    return bytes(altered)


def rejects(watch: Stopwatch, *arguments: bytes) -> bool:
    """Raising an exception is one of the ways to turn down a bad signature."""
    try:
        return not watch.call("verify", *arguments)
    except SchemeError:
        raise
    except Exception:
        return True


class Round:
    def __init__(
        self,
        watch: Stopwatch,
        variant: Variant,
        plan: RoundPlan,
        beat: Heartbeat,
        gauge: Gauge | None = None,
    ) -> None:
        self._watch, self._variant, self._plan, self._beat = watch, variant, plan, beat
        self._gauge = gauge
        self._first_signatures: list[bytes] = []
        self._result = RoundResult()
        self._public_keys: dict[bytes, bytes] = {}
        self.cases: list[Arguments] = []
        """Arguments for verification or decapsulation."""

    def run(self) -> RoundResult:
        self._measure("keypair", itertools.repeat(()), self._check_keys)
        if self._variant.kind == "kem":
            self._run_kem()
        else:
            self._run_signatures()
        return self._result

    def _run_signatures(self) -> None:
        fresh = ((key, os.urandom(self._plan.message_bytes)) for key in self._signing_keys())
        is_stateful = self._watch.signatures_per_key is not None
        # The first round signs one input twice, which shows whether signing is randomised.
        signs_twice = self._plan.is_first and not is_stateful
        opening = [next(fresh)] * (2 if signs_twice else 1)
        self._measure("sign", itertools.chain(opening, fresh), self._check_signatures)
        if signs_twice:
            first, *later = self._first_signatures
            again = later[0] if later else self._watch.call("sign", *opening[0])
            self._result.signing = "deterministic" if again == first else "randomised"
        elif is_stateful:
            self._result.signing = "stateful"
        # A node has just hashed the key that it verifies with, so a key is in the CPU's cache.
        self.cases.sort(key=lambda case: case[0])
        self._measure("verify", itertools.cycle(self.cases), self._check_accepted, capped=False)
        self._verify_untimed(self.cases[self._plan.runs :])
        for key, message, signature in self.cases[:ALTERED_CHECKS]:
            if not rejects(self._watch, key, flip_bit(message, signature[-1]), signature):
                raise SchemeError("verify accepted a signature for an altered message")

    def _signing_keys(self) -> Iterator[bytes]:
        """They take turns. When stateful keys are spent, new ones are made outside the timing."""
        keys, limit = list(self._public_keys), self._watch.signatures_per_key
        for _ in itertools.count() if limit is None else range(limit):
            yield from keys
        while True:
            public, secret = self._watch.call("keypair")
            self._public_keys[secret] = public
            self._beat()
            yield from (secret for _ in range(limit or 0))

    def _run_kem(self) -> None:
        secret_keys = {public: secret for secret, public in self._public_keys.items()}
        expected: dict[bytes, bytes] = {}

        def check_opened(inputs: Sequence[Arguments], opened: list[bytes]) -> None:
            if opened != [expected[ciphertext] for _, ciphertext in inputs]:
                raise SchemeError("decapsulate gave another secret than encapsulate")

        def check_sealed(inputs: Sequence[Arguments], sealed: list[Arguments]) -> None:
            expected.update((ciphertext, secret) for ciphertext, secret in sealed)
            cases = [(secret_keys[key], s[0]) for (key,), s in zip(inputs, sealed, strict=True)]
            check_opened(cases, _values(self._watch.run_calls("decapsulate", cases)))
            self._keep(cases)

        self._measure("encapsulate", ((key,) for key in itertools.cycle(secret_keys)), check_sealed)
        self._measure("decapsulate", itertools.cycle(self.cases), check_opened, capped=False)

    def _check_keys(self, _: Sequence[Arguments], pairs: list[Arguments]) -> None:
        self._count("public_key", [public for public, _ in pairs])
        self._count("secret_key", [secret for _, secret in pairs])
        for public, secret in pairs[: KEYS_KEPT - len(self._public_keys)]:
            self._public_keys[secret] = public

    def _check_signatures(self, inputs: Sequence[Arguments], signatures: list[bytes]) -> None:
        cases = [
            (self._public_keys[key], message, signature)
            for (key, message), signature in zip(inputs, signatures, strict=True)
        ]
        # Those that are kept are verified when verification is timed.
        self._verify_untimed(cases[self._keep(cases) :])
        self._first_signatures += signatures[: 2 - len(self._first_signatures)]

    def _verify_untimed(self, cases: Sequence[Arguments]) -> None:
        if cases:
            self._check_accepted(cases, _values(self._watch.run_calls("verify", cases)))
            self._beat()

    @staticmethod
    def _check_accepted(_: Sequence[Arguments], verdicts: list[bool]) -> None:
        if not all(verdicts):
            raise SchemeError("verify rejected a signature that sign had just made")

    def _keep(self, cases: Sequence[Arguments]) -> int:
        """Returns how many of them there was room for."""
        self._count("signature", [case[-1] for case in cases])
        most = max(FEWEST_CASES_KEPT, KEPT_BYTES // sum(map(len, cases[0][1:])))
        kept = cases[: max(0, most - len(self.cases))]
        self.cases += kept
        return len(kept)

    def _count(self, name: str, values: Sequence[bytes]) -> None:
        lengths = Counter(map(len, values))
        declared, longest = getattr(self._variant, f"{name}_bytes"), max(lengths)
        if declared is not None and longest > declared:
            what = name.replace("_", " ")
            raise SchemeError(f"a {what} has {longest} bytes, but the variant declares {declared}")
        self._result.sizes[name] = dict(lengths + Counter(self._result.sizes.get(name, {})))

    def _measure(
        self, operation: str, inputs: Iterator[Arguments], check: Check, capped: bool = True
    ) -> None:
        plan, result = self._plan, self._result

        def time_calls(count: int) -> list[int]:
            arguments = list(itertools.islice(inputs, count))
            results = self._watch.time_calls(operation, arguments)
            self._beat()
            check(arguments, _values(results))
            return [int(ns) for ns, _ in results]

        warm_up = 0 if operation in plan.skip_warm_up else plan.warm_up
        warm_ns = take_turns(time_calls, warm_up, cap_s=WARM_UP_SHARE * plan.cap_s).samples_ns
        result.warm_up_s[operation] = sum(warm_ns) / 1e9
        cap_s, call_ns = plan.cap_s if capped else 0, min(warm_ns, default=math.inf)
        taken = take_turns(time_calls, plan.runs, plan.minimum_runs, cap_s, self._gauge, call_ns)
        result.samples_ns[operation] = taken.samples_ns
        if taken.turns:
            result.turns[operation] = taken.turns


def _values(results: Sequence[Timed]) -> list[Any]:
    return [value for _, value in results]
