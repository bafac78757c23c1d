"""`pqcinblock plugin check`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.harness import RoundPlan
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.commands.common.command import Command, Outcome
from pqcinblock.config.options import argument
from pqcinblock.config.settings import Timeout
from pqcinblock.core.records import Reporter
from pqcinblock.plugin import SchemeError

ORIGINAL_TRIAL = RoundPlan(runs=3, minimum_runs=3, warm_up=0, cap_s=0, message_bytes=32)


class PluginCheck(Command, Timeout):
    """Try forged and altered signatures on a plugin, and check its sizes."""

    name = "plugin check"

    path: Path = argument(..., "PATH", "A plugin file or folder.")

    def run(self, reporter: Reporter) -> Outcome:
        checks, lines = list(_check(self.path, self.timeout)), []
        for subject, problems in checks:
            lines += [f"FAILED {subject}: {problem}" for problem in problems] or [f"ok {subject}"]
        return Outcome(lines=lines, has_failed=any(problems for _, problems in checks))


def _check(path: Path, timeout_s: float) -> Iterator[tuple[str, list[str]]]:
    """What was checked, and its problems."""
    supervisor = Supervisor(timeout_s)
    for file in providers.plugin_files([path]):
        provider = providers.describe(file.stem, str(file.resolve()), supervisor)
        if not provider.variants:
            yield str(file), [provider.problem or "it declares no variant"]
        for variant in provider.variants:
            request = {
                "task": "benchmark" if provider.is_original else "check",
                "variant": asdict(variant),
                "parts": [(provider.location, asdict(variant))],
                "plan": asdict(ORIGINAL_TRIAL),
            }
            try:
                problems = supervisor.run(request)
            except SchemeError as error:
                yield variant.name, [str(error)]
                continue
            if provider.is_original:
                yield f"{variant.name} (it times itself, so only its output is checked)", []
            else:
                yield variant.name, problems
