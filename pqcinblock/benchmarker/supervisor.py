"""Runs requests in workers, and turns any way that one can die into a reason."""

import contextlib
import json
import os
import selectors
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from pqcinblock.algorithms import JDK_VARIABLE, LIBOQS_VARIABLE
from pqcinblock.plugin import SchemeError

EXIT_WAIT_S = 1.0
POLL_S = 0.5
MAX_OUTPUT_BYTES = 64 << 20


@dataclass(frozen=True)
class Supervisor:
    timeout_s: float
    liboqs: Path | None = None
    jdk: Path | None = None

    def run(self, request: Mapping[str, Any]) -> Any:
        """A fresh worker's result. Raises SchemeError with the reason if there is none."""
        with contextlib.closing(Worker(self)) as worker:
            return worker.ask(request)


class Worker:
    """One process, which dies with the thread that made it."""

    def __init__(self, supervisor: Supervisor, cores: Sequence[int] = ()) -> None:
        self._timeout_s = supervisor.timeout_s
        choices = {LIBOQS_VARIABLE: supervisor.liboqs, JDK_VARIABLE: supervisor.jdk}
        # -P: the user's folder may hold files named like the modules that we import.
        command = [sys.executable, "-P", "-Wignore", "-m", "pqcinblock.benchmarker.worker"]
        with contextlib.ExitStack() as files:
            self._output = files.enter_context(tempfile.TemporaryFile())
            read_fd, write_fd = os.pipe()
            self._answers = files.enter_context(os.fdopen(read_fd, "rb", buffering=0))
            with os.fdopen(write_fd):
                self._process = subprocess.Popen(
                    [*command, *map(str, (os.getpid(), write_fd, *cores))],
                    stdin=subprocess.PIPE,
                    stdout=self._output,
                    stderr=self._output,
                    pass_fds=[write_fd],
                    env={**os.environ, **{name: str(path or "") for name, path in choices.items()}},
                    # Its own group: Ctrl-C is not taken for a crash, and one signal ends all of it.
                    start_new_session=True,
                )
            self._files = files.pop_all()
        self.pid = self._process.pid

    def ask(self, request: Mapping[str, Any], is_forked: bool = False) -> Any:
        """Only after a forked request that succeeds can it be asked again."""
        questions = self._process.stdin
        assert questions is not None
        with contextlib.suppress(BrokenPipeError):  # Waiting then tells how it ended.
            questions.write(json.dumps({**request, "is_forked": is_forked}).encode() + b"\n")
            questions.flush()
            if not is_forked:
                questions.close()
        has_answered = (line := self._await_answer()).endswith(b"\n")
        if not (is_forked and has_answered):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_WAIT_S)
        if not has_answered:
            self.kill()
            raise SchemeError(_cause_of_death(self._process.wait(), self._output))
        answer = json.loads(line)
        if "error" in answer:
            raise SchemeError(answer["error"])
        return answer["result"]

    def kill(self) -> None:
        """Any thread may call this."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(BrokenPipeError), self._files, self._process:
            pass

    def _await_answer(self) -> bytes:
        """Blank lines are heartbeats; the first other line is the answer."""
        received, silent_s = b"", 0.0
        with selectors.DefaultSelector() as selector:
            selector.register(self._answers, selectors.EVENT_READ)
            while not received.endswith(b"\n"):
                if selector.select(POLL_S):
                    if not (chunk := self._answers.read(1 << 20)):
                        break
                    received, silent_s = (received + chunk).lstrip(), 0.0
                elif self._process.poll() is not None:
                    break
                elif os.fstat(self._output.fileno()).st_size > MAX_OUTPUT_BYTES:
                    raise SchemeError("it printed without end")
                elif (silent_s := silent_s + POLL_S) >= self._timeout_s:
                    raise SchemeError(
                        f"it hung: no progress for {self._timeout_s:g} s (--timeout allows longer)"
                    )
        return received


def _cause_of_death(status: int, output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - 200))
    said = " ".join(output.read().decode(errors="replace").split())
    if status < 0:
        cause = f"it crashed with {signal.Signals(-status).name} ({signal.strsignal(-status)})"
    else:
        cause = f"it exited with status {status}"
    return f"{cause}: {said}" if said else cause
