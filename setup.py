"""Builds the native library into the package. Everything else is in pyproject.toml."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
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


def build_native(folder: Path) -> None:
    for tool, remedy in TOOLS.items():
        if shutil.which(tool) is None:
            sys.exit(f"error: building pqcinblock needs {remedy}")
    environment = cargo_environment()
    if subprocess.run(["cargo", "build", "--release"], cwd=CRATE, env=environment).returncode:
        sys.exit("error: cargo could not build the native library; its message is above")
    release = Path(environment["CARGO_TARGET_DIR"]) / "release"
    folder.mkdir(parents=True, exist_ok=True)
    link(release / ARCHIVE, folder / LIBRARY)
    # Results record how the library was built: see algorithms/build_info.py.
    configurations = release.glob("build/oqs-sys-*/out/include/oqs/oqsconfig.h")
    newest = max(configurations, key=lambda path: path.stat().st_mtime)
    shutil.copyfile(newest, folder / "oqsconfig.h")
    versions = [output_of("rustc", "--version"), output_of(*COMPILER, "--version").splitlines()[0]]
    (folder / "compilers.txt").write_text("; ".join(versions))
    shutil.copyfile(CRATE / "Cargo.toml", folder / "crate.toml")


class BuildWithNative(build_py):
    def run(self) -> None:
        super().run()
        package = ROOT if self.editable_mode else Path(self.build_lib) / "pqcinblock"
        build_native(package / "algorithms" / "lib")


class PlatformWheel(bdist_wheel):
    """The library is loaded by ctypes, so one wheel serves every Python on its platform."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    distclass=BinaryDistribution,
    cmdclass={"build_py": BuildWithNative, "bdist_wheel": PlatformWheel},
)
