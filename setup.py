"""Builds the native library into the package. Everything else is in pyproject.toml."""

import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

from setuptools import Command, Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
CRATE = ROOT / "algorithms" / "native"
ARCHIVE = "libpqcinblock_native.a"
LIBRARY = "liboqs.dylib" if sys.platform == "darwin" else "liboqs.so"
COMPILER = os.environ.get("CC", "cc").split()
EXPORTED_PREFIXES = ("OQS_", "pqb_")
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


def cargo_environment() -> dict[str, str]:
    """Points oqs-sys at the CMake and libclang that came from PyPI."""
    headers = output_of(*COMPILER, "-print-file-name=include")
    cmake_folder = package_folder("cmake") / "data" / "bin"
    return {
        "LIBCLANG_PATH": str(package_folder("clang") / "native"),
        # That libclang has no compiler headers of its own.
        "BINDGEN_EXTRA_CLANG_ARGS": f"-isystem '{headers}'",
        "CARGO_TARGET_DIR": str(CRATE / "target"),
        **os.environ,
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


def compile_crate() -> Path:
    """Returns cargo's release folder.

    pip's isolated builds move CMake and libclang each time, which would make cargo compile
    liboqs again. A digest of the sources and compilers says when that is needless.
    """
    environment = cargo_environment()
    release = Path(environment["CARGO_TARGET_DIR"]) / "release"
    sources = [CRATE / "Cargo.toml", *sorted((CRATE / "src").glob("*.rs"))]
    digest = hashlib.sha256(b"".join([compilers().encode(), *map(Path.read_bytes, sources)]))
    stamp = release / "pqcinblock.sha256"
    if not (stamp.is_file() and stamp.read_text() == digest.hexdigest()):
        stamp.unlink(missing_ok=True)
        if subprocess.run(["cargo", "build", "--release"], cwd=CRATE, env=environment).returncode:
            sys.exit("error: cargo could not build the native library; its message is above")
        stamp.write_text(digest.hexdigest())
    return release


def compilers() -> str:
    return f"{output_of('rustc', '--version')}; {output_of(*COMPILER, '--version').splitlines()[0]}"


def licence_texts() -> str:
    """The licences of all that is linked in, from the sources that cargo compiled."""
    manifest = ("--manifest-path", CRATE / "Cargo.toml")
    tree = output_of("cargo", "tree", *manifest, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = output_of("rustc", "--print", "host-tuple")
    metadata = output_of(
        "cargo", "metadata", *manifest, "--format-version=1", "--filter-platform", host
    )
    holders: dict[str, list[str]] = {}
    for package in json.loads(metadata)["packages"]:
        folder = Path(package["manifest_path"]).parent
        if (package["name"], f"v{package['version']}") in linked and folder != CRATE:
            for path in filter(Path.is_file, sorted(folder.rglob("LICEN[CS]E*"))):
                holders.setdefault(path.read_text(errors="replace"), []).append(
                    str(path.relative_to(folder.parent))
                )
    return "\n\n".join("\n".join(["=" * 80, *paths, "", text]) for text, paths in holders.items())


def build_native(folder: Path) -> None:
    for tool, remedy in TOOLS.items():
        if shutil.which(tool) is None:
            sys.exit(f"error: building pqcinblock needs {remedy}")
    release = compile_crate()
    folder.mkdir(parents=True, exist_ok=True)
    # Renamed into place, since a running study may have the old one loaded.
    link(release / ARCHIVE, folder / f"{LIBRARY}.new")
    (folder / f"{LIBRARY}.new").replace(folder / LIBRARY)
    # Results record how the library was built: see algorithms/build_info.py.
    configurations = release.glob("build/oqs-sys-*/out/include/oqs/oqsconfig.h")
    newest = max(configurations, key=lambda path: path.stat().st_mtime)
    shutil.copyfile(newest, folder / "oqsconfig.h")
    (folder / "compilers.txt").write_text(compilers())
    (folder / "LICENSES.txt").write_text(licence_texts(), encoding="utf-8")
    shutil.copyfile(CRATE / "Cargo.toml", folder / "crate.toml")


class BuildWithNative(build_py):
    def run(self) -> None:
        super().run()
        package = ROOT if self.editable_mode else Path(self.build_lib) / "pqcinblock"
        build_native(package / "algorithms" / "lib")


class Clippy(Command):
    """Lints the crate in the environment that builds it."""

    user_options: ClassVar[list[tuple[str, str | None, str]]] = []

    def initialize_options(self) -> None: ...

    def finalize_options(self) -> None: ...

    def run(self) -> None:
        command = ["cargo", "clippy", "--release", "--", "--deny", "warnings"]
        sys.exit(subprocess.run(command, cwd=CRATE, env=cargo_environment()).returncode)


class PlatformWheel(bdist_wheel):
    """The library is loaded by ctypes, so one wheel serves every Python on its platform."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    distclass=BinaryDistribution,
    cmdclass={"build_py": BuildWithNative, "bdist_wheel": PlatformWheel, "clippy": Clippy},
)
