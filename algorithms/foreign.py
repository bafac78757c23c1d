"""The providers in other languages. Each object here serves as a plugin module does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from pqcinblock.algorithms.runner import Runner, RunnerScheme
from pqcinblock.algorithms.runner_build import go_command, java_command
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import SchemeError, Variant


class ForeignProvider:
    def __init__(self, command: Callable[[], Sequence[str]], *groups: str) -> None:
        self._command = command
        # Each library encodes secret keys in its own way.
        self.VARIANTS = [replace(v, secret_key_bytes=None) for v in catalogue.variants_of(*groups)]

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._command())

    def available(self) -> list[Variant]:
        if not (offered := self._runner.offered(self.VARIANTS)):
            remedy = "they came with JDK 24, so give a newer one with --jdk DIR"
            raise SchemeError(f"{self._runner.version} has no ML-DSA or ML-KEM; {remedy}")
        return offered

    def environment(self) -> dict[str, str]:
        return {"version": self._runner.version}

    def load(self, name: str) -> RunnerScheme:
        return Runner(self._command()).use(name)


bouncycastle = ForeignProvider(
    partial(java_command, "bouncycastle"), "ml-dsa", "slh-dsa", "falcon", "mayo", "ml-kem"
)
jdk = ForeignProvider(partial(java_command, "jdk"), "ml-dsa", "ml-kem")
circl = ForeignProvider(go_command, "ml-dsa", "slh-dsa", "ml-kem")
