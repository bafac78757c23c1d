"""Lists the packages, and builds the native library. Everything else is in pyproject.toml."""

import fcntl
import hashlib
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import ClassVar

from setuptools import Command, Distribution, find_packages, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
CRATE = ROOT / "algorithms" / "native"
ARCHIVE = "libpqcinblock_native.a"
LIBRARY = "liboqs.dylib" if sys.platform == "darwin" else "liboqs.so"
COMPILER = os.environ.get("CC", "cc").split()
EXPORTED_PREFIXES = ("OQS_", "pqb_")
FOLDERS = ("algorithms", "datasets", "simulator", "visualizer")
SKIP_VARIABLE = "PQCINBLOCK_SKIP_NATIVE"
# These change the code that the compilers write, so they are part of the cache's key.
FLAG_VARIABLES = (
    "CC",
    "CFLAGS",
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "MACOSX_DEPLOYMENT_TARGET",
)
TOOLS = {
    "cargo": "Rust 1.89 or later: install it with rustup (https://rustup.rs)",
    COMPILER[0]: "a C compiler: install build-essential (Debian) or Xcode's command line tools",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def package_folder(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        sys.exit(f"error: the build needs the Python package {name}; install with pip")
    return Path(spec.origin).parent


def cache_folder() -> Path:
    """Outside the checkout, so that every clone and every pip install shares it."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pqcinblock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return ROOT / "build"
    return folder if os.access(folder, os.W_OK) else ROOT / "build"


def cargo_environment() -> dict[str, str]:
    """Points oqs-sys at the CMake and libclang that came from PyPI."""
    headers = output_of(*COMPILER, "-print-file-name=include")
    cmake_folder = package_folder("cmake") / "data" / "bin"
    return {
        "LIBCLANG_PATH": str(package_folder("clang") / "native"),
        # That libclang has no compiler headers of its own.
        "BINDGEN_EXTRA_CLANG_ARGS": f"-isystem '{headers}'",
        **os.environ,
        "CARGO_TARGET_DIR": str(cache_folder() / f"cargo-{toolchain_digest()}"),
        "PATH": f"{cmake_folder}{os.pathsep}{os.environ['PATH']}",
    }


def link(archive: Path, library: Path) -> None:
    """Turns the static library into a shared one that exports only liboqs and our loops."""
    exports = archive.with_suffix(".exports")
    if sys.platform == "darwin":
        exports.write_text("".join(f"_{prefix}*\n" for prefix in EXPORTED_PREFIXES))
        flags = [f"-Wl,-force_load,{archive}", f"-Wl,-exported_symbols_list,{exports}"]
        flags += ["-Wl,-dead_strip"]
    else:
        patterns = "".join(f"{prefix}*; " for prefix in EXPORTED_PREFIXES)
        exports.write_text(f"{{ global: {patterns}local: *; }};")
        flags = ["-Wl,--whole-archive", str(archive), "-Wl,--no-whole-archive"]
        # -Bsymbolic keeps this copy of liboqs apart from one that the user loads beside it.
        flags += [f"-Wl,--version-script={exports}", "-Wl,-Bsymbolic,--gc-sections,-s"]
        flags += ["-Wl,--allow-multiple-definition,-z,noexecstack", "-lpthread", "-ldl", "-lm"]
    subprocess.run([*COMPILER, "-shared", "-o", str(library), *flags], check=True)


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def toolchain_digest() -> str:
    flags = [os.environ.get(name, "") for name in FLAG_VARIABLES]
    host = output_of("rustc", "--print", "host-tuple")
    return digest_of(*(text.encode() for text in (compilers(), host, *flags)))


def sources_digest() -> str:
    sources = [Path(__file__), CRATE / "Cargo.toml", *sorted((CRATE / "src").glob("*.rs"))]
    return digest_of(toolchain_digest().encode(), *map(Path.read_bytes, sources))


def compilers() -> str:
    return f"{output_of('rustc', '--version')}; {output_of(*COMPILER, '--version').splitlines()[0]}"


def licence_texts(crate: Path) -> str:
    """The licences of all that is linked in, from the sources that cargo compiled."""
    manifest = ("--manifest-path", crate / "Cargo.toml")
    tree = output_of("cargo", "tree", *manifest, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = output_of("rustc", "--print", "host-tuple")
    metadata = output_of(
        "cargo", "metadata", *manifest, "--format-version=1", "--filter-platform", host
    )
    holders: dict[str, list[str]] = {}
    for package in json.loads(metadata)["packages"]:
        folder = Path(package["manifest_path"]).parent
        if (package["name"], f"v{package['version']}") in linked and folder != crate:
            for path in filter(Path.is_file, sorted(folder.rglob("LICEN[CS]E*"))):
                holders.setdefault(path.read_text(errors="replace"), []).append(
                    str(path.relative_to(folder.parent))
                )
    return "\n\n".join("\n".join(["=" * 80, *paths, "", text]) for text, paths in holders.items())


def compile_into(folder: Path) -> None:
    environment = cargo_environment()
    target = Path(environment["CARGO_TARGET_DIR"])
    # Cargo goes by dates, and another clone's sources may be older than the last build.
    crate = (target / "crate").resolve()
    shutil.rmtree(crate / "src", ignore_errors=True)
    shutil.copytree(CRATE / "src", crate / "src", copy_function=shutil.copyfile)
    shutil.copyfile(CRATE / "Cargo.toml", crate / "Cargo.toml")
    if subprocess.run(["cargo", "build", "--release"], cwd=crate, env=environment).returncode:
        sys.exit("error: cargo could not build the native library; its message is above")
    link(target / "release" / ARCHIVE, folder / LIBRARY)
    # Results record how the library was built: see algorithms/build_info.py.
    configurations = target.glob("release/build/oqs-sys-*/out/include/oqs/oqsconfig.h")
    newest = max(configurations, key=lambda path: path.stat().st_mtime)
    shutil.copyfile(newest, folder / "oqsconfig.h")
    (folder / "compilers.txt").write_text(compilers())
    given = (f"{name}={os.environ[name]}" for name in FLAG_VARIABLES if os.environ.get(name))
    (folder / "flags.txt").write_text(" ".join(given))
    (folder / "LICENSES.txt").write_text(licence_texts(crate), encoding="utf-8")
    shutil.copyfile(CRATE / "Cargo.toml", folder / "crate.toml")


def cached_build() -> Path:
    """The folder of the finished library for these sources, compiled if there is none."""
    cache = cache_folder()
    cache.mkdir(exist_ok=True)
    built = cache / f"native-{sources_digest()}"
    with (cache / "native.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not built.is_dir():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                unfinished = Path(scratch, "lib")
                unfinished.mkdir()
                compile_into(unfinished)
                unfinished.rename(built)
    return built


def missing_tools() -> str:
    return "; and ".join(remedy for tool, remedy in TOOLS.items() if shutil.which(tool) is None)


def build_native(folder: Path) -> None:
    if needed := missing_tools():
        sys.exit(f"error: the native library needs {needed}")
    built = cached_build()
    folder.mkdir(parents=True, exist_ok=True)
    for path in built.iterdir():
        # Renamed into place, since a running study may have the old library loaded.
        Path(shutil.copy(path, folder / f"{path.name}.new")).replace(folder / path.name)


def packages() -> list[str]:
    """The top-level folders install inside `pqcinblock`, since users keep their own algorithms/."""
    own = find_packages(include=["pqcinblock", "pqcinblock.*"])
    folders = find_packages(include=[*FOLDERS, *(f"{folder}.*" for folder in FOLDERS)])
    return [*own, *(f"pqcinblock.{name}" for name in folders)]


class BuildWithNative(build_py):
    def run(self) -> None:
        super().run()
        if needed := missing_tools():
            self.warn(f"leaving out the native library, which needs {needed}")
        elif not os.environ.get(SKIP_VARIABLE):
            package = ROOT if self.editable_mode else Path(self.build_lib) / "pqcinblock"
            build_native(package / "algorithms" / "lib")


class PlainCommand(Command):
    user_options: ClassVar[list[tuple[str, str | None, str]]] = []

    def initialize_options(self) -> None: ...

    def finalize_options(self) -> None: ...


class Native(PlainCommand):
    """Puts the library into the checkout, for an editable install that was made without it."""

    def run(self) -> None:
        build_native(ROOT / "algorithms" / "lib")


class Clippy(PlainCommand):
    """Lints the crate in the environment that builds it."""

    def run(self) -> None:
        command = ["cargo", "clippy", "--release", "--", "--deny", "warnings"]
        sys.exit(subprocess.run(command, cwd=CRATE, env=cargo_environment()).returncode)


class CrateTests(PlainCommand):
    def run(self) -> None:
        command = ["cargo", "test", "--release", "--quiet"]
        sys.exit(subprocess.run(command, cwd=CRATE, env=cargo_environment()).returncode)


class PlatformWheel(bdist_wheel):
    """The library is loaded by ctypes, so one wheel serves every Python on its platform."""

    def get_tag(self) -> tuple[str, str, str]:
        # A universal Python says `universal2`, but cargo builds for one architecture.
        return "py3", "none", super().get_tag()[2].replace("universal2", platform.machine())


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    packages=packages(),
    distclass=BinaryDistribution,
    cmdclass={
        "build_py": BuildWithNative,
        "bdist_wheel": PlatformWheel,
        "native": Native,
        "clippy": Clippy,
        "crate_tests": CrateTests,
    },
)
