"""Builds the Java and Go runners on request, and finds the built ones."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pqcinblock.algorithms import JDK_VARIABLE
from pqcinblock.plugin import SchemeError

SOURCES = Path(__file__).parent / "runners"
SOURCE_SUFFIXES = {".go", ".mod", ".sum", ".java", ".xml"}
MAVEN = ("mvn", "--batch-mode", "--quiet", "compile")
BUILD_COMMANDS = {"java": MAVEN, "go": ("go", "build", "-buildvcs=false", "-o", "runner", ".")}
TOOLCHAINS = {
    "java": {"mvn": "Maven (the package 'maven')", "javac": "a JDK, version 17 or later"},
    "go": {"go": "Go, version 1.25 or later"},
}


def built_folder(language: str) -> Path:
    """Named after the sources, so that an upgrade never runs a stale runner."""
    digest = hashlib.sha256()
    for path in sorted((SOURCES / language).rglob("*")):
        if path.suffix in SOURCE_SUFFIXES and "target" not in path.relative_to(SOURCES).parts:
            digest.update(path.read_bytes())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "pqcinblock" / f"{language}-{digest.hexdigest()[:12]}"


def build(language: str, jdk: Path | None = None) -> Path:
    environment = dict(os.environ)
    if jdk:
        environment["JAVA_HOME"] = str(jdk)
    if home := environment.get("JAVA_HOME"):
        environment["PATH"] = f"{Path(home, 'bin')}{os.pathsep}{environment.get('PATH', '')}"
    for tool, name in TOOLCHAINS[language].items():
        if shutil.which(tool, path=environment.get("PATH")) is None:
            raise SchemeError(f"the {language} runner needs {name}: {tool!r} is not on the PATH")
    folder = built_folder(language)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        work = shutil.copytree(SOURCES / language, Path(scratch, language))
        outcome = subprocess.run(
            BUILD_COMMANDS[language], cwd=work, env=environment, capture_output=True, text=True
        )
        if outcome.returncode:
            said = (outcome.stdout + outcome.stderr).strip()[-2000:]
            raise SchemeError(f"the {language} runner did not build:\n{said}")
        if not folder.exists():
            work.rename(folder)
    return folder


def _built(language: str) -> Path:
    folder = built_folder(language)
    if not folder.is_dir():
        raise SchemeError(
            f"the {language} runner is not built: run `pqcinblock runner build {language}`"
        )
    return folder


def java_command(provider: str) -> list[str]:
    target = _built("java") / "target"
    home = os.environ.get(JDK_VARIABLE) or os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        raise SchemeError(f"no java in {home or 'the PATH'}: install a JDK or give --jdk DIR")
    class_path = f"{target / 'classes'}{os.pathsep}{target / 'dependency' / '*'}"
    return [java, "-XX:+UseSerialGC", "-Xss64m", "-cp", class_path, "pqcinblock.Runner", provider]


def go_command() -> list[str]:
    return [str(_built("go") / "runner")]
