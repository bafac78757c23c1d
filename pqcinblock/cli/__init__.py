"""The command line: parsing and printing only. Nothing heavy is imported before it is needed."""

import gc
import os
import sys

EXIT_FAILED, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130
GC_THRESHOLD = 300_000
KEPT_HEAP_BYTES = 16_000_000


def tune_process() -> None:
    """For a process that is ours alone; the Python API leaves its caller's as it is."""
    # The numerical work is small arrays; idle BLAS threads would only disturb the benchmark.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins of its own.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Imports and pricing make many objects and few cycles, so collecting often is wasted.
    gc.set_threshold(GC_THRESHOLD)
    # Having freed a block this large, glibc keeps freed arrays' pages; see mallopt(3).
    bytes(KEPT_HEAP_BYTES)


def main() -> None:
    tune_process()
    # Nothing is shown on a screen, and a notebook may name a backend that is not installed here.
    os.environ["MPLBACKEND"] = "agg"
    from pqcinblock.cli.exits import run

    status = run(sys.argv[1:])
    gc.freeze()  # Otherwise leaving searches every object for cycles, several times.
    sys.exit(status)
