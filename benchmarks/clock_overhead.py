"""Our median verification time over a plain C loop's, taking turns so that drift cancels."""

import ctypes as ct
import statistics
import subprocess
import tempfile
from pathlib import Path

from pqcinblock.algorithms import liboqs
from pqcinblock.benchmarker.gauge import baseline_gauge
from pqcinblock.benchmarker.harness import Round, RoundPlan
from pqcinblock.benchmarker.stopwatch import Stopwatch

TURNS, CALLS, MESSAGE_BYTES = 60, 512, 32


def c_median_ns(loop, scheme, cases) -> int:
    keys, messages, signatures = (
        (ct.c_char_p * len(cases))(*column) for column in zip(*cases, strict=True)
    )
    function, context = ct.c_void_p(scheme.functions["verify"]), ct.c_void_p(scheme.context)
    lengths = ct.c_size_t(MESSAGE_BYTES), ct.c_size_t(len(cases[0][2]))
    median_ns = loop.median_ns(
        function, context, CALLS, len(cases), keys, messages, lengths[0], signatures, lengths[1]
    )
    assert median_ns > 0
    return median_ns


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        library, source = Path(scratch, "loop.so"), Path(__file__).with_name("c_loop.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
        loop = ct.CDLL(str(library))
    plan, gauge = RoundPlan(CALLS, 1, 10, 0.03, MESSAGE_BYTES), baseline_gauge()
    for variant in (v for v in liboqs.VARIANTS if v.name in ("ML-DSA-44", "MAYO-2", "OV-Ip")):
        scheme, same_work, one_signature = liboqs.load(variant.name), [], []
        for _ in range(TURNS):
            trial = Round(Stopwatch(scheme), variant, plan, lambda: None, gauge)
            ours_ns = statistics.median(trial.run().samples_ns["verify"])
            same_work.append(ours_ns / c_median_ns(loop, scheme, trial.cases))
            one_signature.append(ours_ns / c_median_ns(loop, scheme, trial.cases[:1]))
        print(
            f"{variant.name}: {statistics.median(same_work) - 1:+.1%} over a C loop on the same "
            f"signatures; {statistics.median(one_signature) - 1:+.1%} over one that repeats one"
        )
