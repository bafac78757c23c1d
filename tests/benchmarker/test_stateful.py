"""A stateful scheme is never given the same leaf twice."""

import hashlib
import os

import pytest

from pqcinblock.benchmarker.harness import Round, RoundPlan
from pqcinblock.benchmarker.hybrid import Hybrid
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.plugin import SchemeError, Variant

VARIANT = Variant("Leaves", "leaves", 1, 16, 16)
PLAN = RoundPlan(runs=150, minimum_runs=3, warm_up=5, cap_s=0, message_bytes=32, is_first=True)


class Leaves:
    def __init__(self, signatures_per_key):
        self.signatures_per_key, self.used = signatures_per_key, []

    def keypair(self):
        return (key := os.urandom(16)), key

    def sign(self, key, message, leaf):
        self.used.append((key, leaf))
        return hashlib.sha256(key + message).digest()

    def verify(self, key, message, signature):
        return hashlib.sha256(key + message).digest() == signature


def assert_each_leaf_signs_once(scheme):
    assert len(set(scheme.used)) == len(scheme.used) > PLAN.runs
    assert all(0 <= leaf < scheme.signatures_per_key for _, leaf in scheme.used)


@pytest.mark.parametrize("signatures_per_key", [1, 3, 2**32])
def test_a_round_signs_once_with_each_leaf(signatures_per_key):
    scheme = Leaves(signatures_per_key)
    result = Round(Stopwatch(scheme), VARIANT, PLAN, lambda: None).run()
    assert_each_leaf_signs_once(scheme)
    assert (result.signing, len(result.samples_ns["sign"])) == ("stateful", PLAN.runs)


def test_a_hybrid_changes_its_key_when_any_part_is_spent():
    parts = [Leaves(2), Leaves(1000)]
    watch = Stopwatch(Hybrid([(VARIANT, Stopwatch(part)) for part in parts]))
    Round(watch, Variant("Both", "hybrid", 1), PLAN, lambda: None).run()
    for part in parts:
        assert_each_leaf_signs_once(part)


def test_a_spent_key_is_refused():
    watch = Stopwatch(Leaves(1))
    _, key = watch.call("keypair")
    watch.call("sign", key, b"first")
    with pytest.raises(SchemeError, match="more than its 1 signatures"):
        watch.call("sign", key, b"second")
