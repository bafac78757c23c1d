"""SLH-DSA, ML-DSA and ML-KEM from RustCrypto, compiled into the bundled library."""

import ctypes as ct

from pqcinblock.algorithms import build_info
from pqcinblock.algorithms.native_scheme import Lengths, NativeScheme, bundled
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import OPERATIONS

VARIANTS = catalogue.variants_of("slh-dsa", "ml-dsa", "ml-kem")


class Functions(ct.Structure):
    _fields_ = (("addresses", ct.c_size_t * 4),)


def environment() -> dict[str, str]:
    versions = build_info.crate_versions("slh-dsa", "ml-dsa", "ml-kem")
    return {
        "version": ", ".join(f"{crate} {version}" for crate, version in versions.items()),
        "build_options": "release, thin LTO, baseline CPU with run-time detection",
        "compilers": build_info.compilers(),
    }


def load(name: str) -> NativeScheme:
    variant = next(variant for variant in VARIANTS if variant.name == name)
    look_up = bundled().pqb_rustcrypto
    look_up.restype = Functions
    operations = (*OPERATIONS[variant.kind], "verify_internal")
    functions = dict(zip(operations, look_up(name.encode()).addresses, strict=True))
    return NativeScheme(0, functions, Lengths.declared_by(variant))
