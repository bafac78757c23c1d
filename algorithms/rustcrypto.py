"""SLH-DSA, ML-DSA and ML-KEM from RustCrypto, compiled into the bundled library."""

import ctypes as ct

from pqcinblock.algorithms import build_info
from pqcinblock.algorithms.native_calls import Lengths
from pqcinblock.algorithms.native_scheme import NativeScheme, bundled
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import OPERATIONS

VARIANTS = catalogue.variants_of("slh-dsa", "ml-dsa", "ml-kem")


class Functions(ct.Structure):
    _fields_ = (("addresses", ct.c_size_t * 4), ("lengths_bytes", ct.c_size_t * 3))


def environment() -> dict[str, str]:
    bundled()  # Says what to do if it is not built.
    versions = build_info.crate_versions("slh-dsa", "ml-dsa", "ml-kem", "sha2", "shake")
    return {
        "version": ", ".join(f"{crate} {version}" for crate, version in versions.items()),
        "build_options": f"release, thin LTO, {build_info.flags()}",
        "compilers": build_info.compilers(),
    }


def load(name: str) -> NativeScheme:
    variant = next(variant for variant in VARIANTS if variant.name == name)
    look_up = bundled().pqb_rustcrypto
    look_up.restype = Functions
    operations = (*OPERATIONS[variant.kind], "verify_internal")
    found = look_up(name.encode())
    functions = dict(zip(operations, found.addresses, strict=True))
    return NativeScheme(0, functions, Lengths(*found.lengths_bytes))
