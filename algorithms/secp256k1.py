"""The chains' own signatures, on the libsecp256k1 inside coincurve."""

import ctypes as ct

import coincurve
from coincurve._libsecp256k1 import ffi, lib

from pqcinblock.algorithms.native_scheme import Lengths, NativeScheme, address_of, bundled
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import OPERATIONS

VARIANTS = catalogue.variants_of("secp256k1")

# In the order of `Library` in native/src/secp256k1.rs.
LIBRARY_FUNCTIONS = (
    "ec_pubkey_create",
    "ec_pubkey_parse",
    "ec_pubkey_serialize",
    "ecdsa_sign",
    "ecdsa_verify",
    "ecdsa_signature_parse_der",
    "ecdsa_signature_serialize_der",
    "ecdsa_sign_recoverable",
    "ecdsa_recoverable_signature_parse_compact",
    "ecdsa_recoverable_signature_serialize_compact",
    "ecdsa_recover",
    "keypair_create",
    "keypair_xonly_pub",
    "xonly_pubkey_parse",
    "xonly_pubkey_serialize",
    "schnorrsig_sign_custom",
    "schnorrsig_verify",
)
ADAPTERS = {
    catalogue.ECDSA: ("pqb_ecdsa_keypair", "pqb_ecdsa_sign", "pqb_ecdsa_verify"),
    catalogue.RECOVER: ("pqb_ecdsa_keypair", "pqb_recovery_sign", "pqb_recovery_verify"),
    catalogue.SCHNORR: ("pqb_schnorr_keypair", "pqb_schnorr_sign", "pqb_schnorr_verify"),
}


def environment() -> dict[str, str]:
    return {"version": f"coincurve {coincurve.__version__}", "build_options": "unknown"}


def load(name: str) -> NativeScheme:
    pointers = [coincurve.GLOBAL_CONTEXT.ctx]
    pointers += [ffi.addressof(lib, f"secp256k1_{function}") for function in LIBRARY_FUNCTIONS]
    table = (ct.c_size_t * len(pointers))(*(int(ffi.cast("size_t", p)) for p in pointers))
    addresses = [address_of(getattr(bundled(), adapter)) for adapter in ADAPTERS[name]]
    functions = dict(zip(OPERATIONS["signature"], addresses, strict=True))
    lengths = Lengths.declared_by(next(variant for variant in VARIANTS if variant.name == name))
    return NativeScheme(ct.addressof(table), functions, lengths, owner=table)
