"""The plugin for the library that this folder builds."""

import ctypes
import os
from dataclasses import replace

from pqcinblock.algorithms.crates import scheme_in
from pqcinblock.algorithms.native_scheme import NativeScheme
from pqcinblock.datasets import catalogue

VARIANTS = [
    replace(variant, secret_key_bytes=None)
    for variant in catalogue.variants_of("ml-dsa", "mayo")
    if variant.name != "MAYO-2"  # pq-mayo has round 3's parameters for it.
]


def load(name: str) -> NativeScheme:
    variant = next(variant for variant in VARIANTS if variant.name == name)
    return scheme_in(ctypes.CDLL(os.environ["PEERS_LIBRARY"]), "peers", variant)
