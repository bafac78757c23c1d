"""Runs one request in a fresh worker, and turns any way it can die into a reason."""

import contextlib
import json
import os
import selectors
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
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
        """The worker's result. Raises SchemeError with the reason if there is none."""
        read_fd, write_fd = os.pipe()
        with (
            os.fdopen(read_fd, "rb", buffering=0) as answers,
            tempfile.TemporaryFile() as question,
            tempfile.TemporaryFile() as output,
        ):
            try:
                question.write(json.dumps(request).encode())
                question.seek(0)
                process = self._start(question, output, write_fd)
            finally:
                os.close(write_fd)
            try:
                line = self._await_answer(process, answers, output)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(EXIT_WAIT_S)
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            if not line.endswith(b"\n"):
                raise SchemeError(_cause_of_death(process.returncode, output))
        answer = json.loads(line)
        if "error" in answer:
            raise SchemeError(answer["error"])
        return answer["result"]

    def _start(
        self, question: IO[bytes], output: IO[bytes], answer_fd: int
    ) -> "subprocess.Popen[bytes]":
        choices = {LIBOQS_VARIABLE: self.liboqs, JDK_VARIABLE: self.jdk}
        # -P: the user's folder may hold files named like the modules that we import.
        command = [sys.executable, "-P", "-Wignore", "-m", "pqcinblock.benchmarker.worker"]
        return subprocess.Popen(
            [*command, str(os.getpid()), str(answer_fd)],
            stdin=question,
            stdout=output,
            stderr=output,
            pass_fds=[answer_fd],
            env={**os.environ, **{name: str(path or "") for name, path in choices.items()}},
            # Its own group: Ctrl-C is not mistaken for a crash, and one signal ends its children.
            start_new_session=True,
        )

    def _await_answer(
        self, process: "subprocess.Popen[bytes]", answers: IO[bytes], output: IO[bytes]
    ) -> bytes:
        """Blank lines are heartbeats; the first other line is the answer."""
        received, silent_s = b"", 0.0
        with selectors.DefaultSelector() as selector:
            selector.register(answers, selectors.EVENT_READ)
            while not received.endswith(b"\n"):
                if selector.select(POLL_S):
                    if not (chunk := answers.read(1 << 20)):
                        break
                    received, silent_s = (received + chunk).lstrip(), 0.0
                elif process.poll() is not None:
                    break
                elif os.fstat(output.fileno()).st_size > MAX_OUTPUT_BYTES:
                    raise SchemeError("it printed without end")
                elif (silent_s := silent_s + POLL_S) >= self.timeout_s:
                    raise SchemeError(
                        f"it hung: no progress for {self.timeout_s:g} s (--timeout allows longer)"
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
