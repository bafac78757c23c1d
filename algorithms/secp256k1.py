"""The chains' own signatures, on the libsecp256k1 that is compiled into the bundled library."""

import ctypes as ct

from pqcinblock.algorithms import build_info
from pqcinblock.algorithms.native_calls import Lengths
from pqcinblock.algorithms.native_scheme import NativeScheme, address_of, bundled
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import OPERATIONS

VARIANTS = catalogue.variants_of("secp256k1")
ADAPTERS = {
    catalogue.ECDSA: ("pqb_ecdsa_keypair", "pqb_ecdsa_sign", "pqb_ecdsa_verify"),
    catalogue.RECOVER: ("pqb_ecdsa_keypair", "pqb_recovery_sign", "pqb_recovery_verify"),
    catalogue.SCHNORR: ("pqb_schnorr_keypair", "pqb_schnorr_sign", "pqb_schnorr_verify"),
}


def environment() -> dict[str, str]:
    bundled()  # Says what to do if it is not built.
    return {
        "version": f"secp256k1-sys {build_info.crate_versions('secp256k1-sys')['secp256k1-sys']}",
        "build_options": f"the default tables, {build_info.flags()}",
        "compilers": build_info.compilers(),
    }


def load(name: str) -> NativeScheme:
    create_context = bundled().pqb_secp256k1_context
    create_context.restype = ct.c_void_p
    addresses = [address_of(getattr(bundled(), adapter)) for adapter in ADAPTERS[name]]
    functions = dict(zip(OPERATIONS["signature"], addresses, strict=True))
    lengths = Lengths.declared_by(next(variant for variant in VARIANTS if variant.name == name))
    return NativeScheme(create_context(), functions, lengths)
