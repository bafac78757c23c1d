"""The worker process: reads a request, does it, and answers on a pipe of its own.

Plugins only ever run here. A round of a built-in scheme runs in a fork, so that the rounds of
many variants share one start-up.
"""

import contextlib
import ctypes
import gc
import importlib.machinery
import importlib.util
import json
import os
import pkgutil
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import IO, Any

from pqcinblock.algorithms import STACK_BYTES
from pqcinblock.benchmarker import legacy
from pqcinblock.benchmarker.gauge import baseline_gauge
from pqcinblock.benchmarker.harness import Heartbeat, Round, RoundPlan
from pqcinblock.benchmarker.hybrid import Hybrid
from pqcinblock.benchmarker.stopwatch import Stopwatch
from pqcinblock.core.lifetime import die_with_parent
from pqcinblock.plugin import SchemeError, Variant

IMPORTS_OQS = re.compile(rb"^\s*(?:import|from)\s[^#\n]*\boqs\b", re.M)
STDOUT = 1
ANSWERED = 101
"""The exit status of a fork that has answered; a scheme may call exit(0)."""
BEAT_S = 0.1
"""Each heartbeat wakes the parent, which may disturb the next turn."""
LIBC = ctypes.CDLL(None)


@cache
def import_provider(location: str) -> Any:
    """A file is loaded by path, so that one named `cryptography.py` hides nothing."""
    is_file = Path(location).is_absolute()
    spec = None if is_file else importlib.util.find_spec(location.partition(":")[0])
    source = Path(location if is_file else (spec and spec.origin) or "")
    if source.is_file() and IMPORTS_OQS.search(source.read_bytes()):
        from pqcinblock.algorithms.liboqs_loader import import_wrapper

        import_wrapper()
    if not is_file:
        return pkgutil.resolve_name(location)
    sys.dont_write_bytecode = True
    loader = importlib.machinery.SourceFileLoader(f"pqcinblock_plugin_{source.stem}", location)
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    sys.modules[loader.name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def describe(module: Any) -> dict[str, Any]:
    if legacy.is_legacy(module):
        variants = legacy.variants(module)
    elif not hasattr(module, "VARIANTS") or not callable(getattr(module, "load", None)):
        raise SchemeError("a plugin needs VARIANTS and load(name); see `pqcinblock plugin new`")
    else:
        variants = list(module.available() if hasattr(module, "available") else module.VARIANTS)
    if not all(isinstance(variant, Variant) for variant in variants):
        raise SchemeError("VARIANTS must be a list of pqcinblock.plugin.Variant")
    environment = module.environment() if hasattr(module, "environment") else {}
    return {
        "variants": [asdict(variant) for variant in variants],
        "environment": {str(key): str(value) for key, value in environment.items()},
        "is_legacy": legacy.is_legacy(module),
    }


def _printed_bytes() -> int:
    """Standard output and error share one file, which the parent made."""
    sys.stdout.flush()
    sys.stderr.flush()
    LIBC.fflush(None)
    return os.fstat(STDOUT).st_size


def _quiet_heartbeat(beat: Heartbeat) -> Heartbeat:
    """Printing while loading is harmless; printing from here on would be timed with the scheme."""
    start = _printed_bytes()

    def check_and_beat() -> None:
        if _printed_bytes() > start:
            said = " ".join(os.pread(STDOUT, 120, start).decode(errors="replace").split())
            raise SchemeError(f"it printed {said!r} while being timed, which spoils the times")
        beat()

    return check_and_beat


def perform(request: Mapping[str, Any], beat: Heartbeat) -> Any:
    task = request["task"]
    if task == "describe":
        return describe(import_provider(request["location"]))
    if task == "tls":
        from pqcinblock.benchmarker.handshakes import tls_round

        return tls_round(RoundPlan(**request["plan"]), beat)
    if task == "crowding":
        from pqcinblock.benchmarker.crowding import crowding

        return crowding(request["cpus"], beat)
    variant = Variant(**request["variant"])
    parts = [(import_provider(place), Variant(**part)) for place, part in request["parts"]]
    if legacy.is_legacy(parts[0][0]):
        if task != "round":  # It offers no operations to probe.
            return {} if task in ("memory", "energy") else []
        (module, part), plan = parts[0], RoundPlan(**request["plan"])
        return asdict(legacy.run_round(module, part.name, plan, _quiet_heartbeat(beat)))
    watches = [(part, Stopwatch(module.load(part.name))) for module, part in parts]
    watch = watches[0][1] if len(watches) == 1 else Stopwatch(Hybrid(watches))
    beat = _quiet_heartbeat(beat)
    if task == "round":
        plan = RoundPlan(**request["plan"])
        return vars(Round(watch, variant, plan, beat, baseline_gauge()).run())

    from pqcinblock.benchmarker import conformance, probes

    if task == "scaling":
        return probes.scaling(watch, variant, request["message_bytes"], request["points"], beat)
    if task == "memory":
        return probes.memory(watch, variant, request["message_bytes"])
    if task == "energy":
        return probes.power(watch, variant, request["message_bytes"], beat)
    return conformance.problems(watch, variant, beat)


def _reason(error: BaseException) -> str:
    if isinstance(error, SchemeError):
        return str(error)
    if isinstance(error, SystemExit):
        return f"it called exit({error.code!r})"
    frames = traceback.extract_tb(error.__traceback__)
    ours = str(Path(__file__).parents[1])
    theirs = [f for f in frames if not f.filename.startswith((ours, "<"))]
    place = f" ({Path(theirs[0].filename).name}, line {theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


def _serve(request: Mapping[str, Any], answers: IO[str]) -> None:
    last_beat_s = 0.0

    def beat() -> None:
        nonlocal last_beat_s
        if time.monotonic() - last_beat_s > BEAT_S:
            print(file=answers, flush=True)
            last_beat_s = time.monotonic()

    def answer() -> None:
        try:
            content = {"result": perform(request, beat)}
        except BaseException as error:
            content = {"error": _reason(error)}
        print(json.dumps(content), end="", file=answers, flush=True)

    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=answer)
    thread.start()
    thread.join()


def _serve_in_fork(request: Mapping[str, Any], answers: IO[str]) -> None:
    """If the fork dies, this process dies in the same way."""
    for location, _ in request["parts"]:
        with contextlib.suppress(Exception):  # The fork meets the same error, and reports it.
            getattr(import_provider(location), "prepare", lambda: None)()
    own_pid = os.getpid()
    gc.freeze()  # A collection in the fork would copy every page that holds an object.
    if not (pid := os.fork()):
        die_with_parent(own_pid)
        _serve(request, answers)
        os._exit(ANSWERED)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if status < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler.
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    if status != ANSWERED:
        os._exit(status)


def main() -> None:
    parent_pid, answer_fd, *cores = map(int, sys.argv[1:])
    die_with_parent(parent_pid)
    if cores and sys.platform == "linux":
        os.sched_setaffinity(0, cores)
    os.set_inheritable(answer_fd, False)
    with os.fdopen(answer_fd, "w") as answers:
        for request in map(json.loads, sys.stdin):
            (_serve_in_fork if request["is_forked"] else _serve)(request, answers)
            print(file=answers, flush=True)  # Only now, so that a fork has ended by then.


if __name__ == "__main__":
    main()
