"""The worker process: reads a request, does it, and answers on a pipe of its own.

Plugins only ever run here. A round of a built-in scheme runs in a fork, so that the rounds of
many variants share one start-up.
"""

import contextlib
import importlib
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from pqcinblock.algorithms import STACK_BYTES
from pqcinblock.benchmarker.schemes import import_provider
from pqcinblock.core.lifetime import die_with_parent
from pqcinblock.plugin import SchemeError

ANSWERED = 101
"""The exit status of a fork that has answered; a scheme may call exit(0)."""
BEAT_S = 0.1
"""Each heartbeat wakes the parent, which may disturb the next turn."""


def _task(request: Mapping[str, Any]) -> Any:
    usual = f"pqcinblock.benchmarker.tasks.{request['task']}"
    return importlib.import_module(request.get("module", usual))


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
            content = {"result": _task(request).perform(request, beat)}
        except BaseException as error:
            content = {"error": _reason(error)}
        print(json.dumps(content), end="", file=answers, flush=True)

    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=answer)
    thread.start()
    thread.join()


def _serve_in_fork(request: Mapping[str, Any], answers: IO[str]) -> None:
    """If the fork dies, this process dies in the same way."""
    _task(request)
    for location, _ in request["parts"]:
        with contextlib.suppress(Exception):  # The fork meets the same error, and reports it.
            getattr(import_provider(location), "prepare", lambda: None)()
    own_pid = os.getpid()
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
            os.environ.update(request.get("environment", {}))
            (_serve_in_fork if request["is_forked"] else _serve)(request, answers)
            print(file=answers, flush=True)  # Only now, so that a fork has ended by then.


if __name__ == "__main__":
    main()
