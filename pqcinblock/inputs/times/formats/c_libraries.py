"""The benchmarks that come with libsecp256k1, wolfSSL and the pq-crystals reference code."""

import re
from collections.abc import Iterator

from pqcinblock.datasets.catalogue import ECDSA, RECOVER, SCHNORR
from pqcinblock.datasets.spellings import operation_of
from pqcinblock.inputs.input_file import InputFile
from pqcinblock.inputs.times.benchmarks import Benchmark, in_ms
from pqcinblock.inputs.times.tidy import MEAN

TOOL = "a C library's benchmark"
# The figures of libsecp256k1 are the least, the mean and the greatest, in microseconds.
SECP256K1 = r"^(ecdsa|schnorrsig)_(sign|verify|recover) *, *[\d.]+ *, *([\d.]+) *,"
WOLFSSL = r"^(\S.*?) +(sign|verify|key gen) +\d+ ops took .* avg ([\d.]+) ms"
CRYSTALS = r"^(\w[\w ]*): *\nmedian: \d+ cycles/ticks\naverage: (\d+) cycles/ticks"


def recognises(file: InputFile) -> bool:
    return any(map(file.holds, (SECP256K1, WOLFSSL, CRYSTALS)))


def read(file: InputFile) -> Iterator[Benchmark]:
    for kind, operation, time_us in re.findall(SECP256K1, file.text, re.MULTILINE):
        name, scheme = f"{kind}_{operation}", ECDSA if kind == "ecdsa" else SCHNORR
        if operation == "recover":
            scheme, operation = RECOVER, "verify"
        yield Benchmark(name, in_ms(time_us, "us"), 0, scheme, operation, MEAN)
    for name, operation, time_ms in re.findall(WOLFSSL, file.text, re.MULTILINE):
        # An elliptic curve is written as `ECDSA [ SECP256R1] 256`.
        scheme = re.sub(r"(\w+) *\[ *(\w+)\].*", r"\1 \2", " ".join(name.split()))
        yield Benchmark(f"{scheme} {operation}", float(time_ms), scheme=scheme, kind=MEAN)
    for name, cycles in re.findall(CRYSTALS, file.text, re.MULTILINE):
        operation = operation_of(name) if name.istitle() else "other"
        yield Benchmark(name, float(cycles), 0, "", operation, MEAN, unit="cycles")
